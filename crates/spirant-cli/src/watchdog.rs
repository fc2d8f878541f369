//! The last check of `--memory-limit`. The translator tests the limit at checkpoints, which give a precise error; this
//! thread ends the process if memory grows too far between two of them.

use spirant_ir::read_peak_resident_bytes;
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The fraction of the limit, as a divisor, that absorbs growth between two samples. The checkpoints leave more.
const HEADROOM_DIVISOR: usize = 10;
/// An upper bound on the rate at which page faults add resident memory.
const MAX_BYTES_PER_MICROSECOND: usize = 16 << 10;
const MIN_SAMPLE_INTERVAL: Duration = Duration::from_micros(100);

/// Monitors the process until it is dropped. Drop it before replacing an output file.
pub struct MemoryWatchdog(Option<(Sender<()>, JoinHandle<()>)>);

impl MemoryWatchdog {
    /// Starts a thread that exits with status 1 before the peak resident set size reaches `limit` bytes.
    pub fn spawn(limit: usize) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let threshold = limit - limit / HEADROOM_DIVISOR;
        let monitor_memory = move || {
            let mut interval = MIN_SAMPLE_INTERVAL;
            while receiver.recv_timeout(interval) == Err(RecvTimeoutError::Timeout)
                && let Ok(peak) = read_peak_resident_bytes()
            {
                let Some(available_bytes) = threshold.checked_sub(peak) else { exit_with_limit_error(limit) };
                interval = MIN_SAMPLE_INTERVAL
                    .max(Duration::from_micros((available_bytes / MAX_BYTES_PER_MICROSECOND) as u64));
            }
        };
        Ok(Self(Some((sender, thread::Builder::new().spawn(monitor_memory)?))))
    }
}

impl Drop for MemoryWatchdog {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

fn exit_with_limit_error(limit: usize) -> ! {
    let limit_kib = limit >> 10;
    let message = format!("the translation cannot fit in the memory limit of {limit_kib} KiB; raise --memory-limit");
    crate::print_diagnostic("error", &message);
    std::process::exit(1)
}
