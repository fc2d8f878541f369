//! A progress bar on standard error, which appears only on a terminal and only after `DELAY`.

use spirant::Progress;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(250);
const INTERVAL: Duration = Duration::from_millis(80);
const WIDTH: u64 = 30;
const CLEAR_LINE: &str = "\r\x1b[K";

pub struct ProgressBar {
    next_draw: Instant,
    is_shown: bool,
}

impl ProgressBar {
    pub fn new_if_terminal(start: Instant) -> Option<Self> {
        let can_redraw = io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        can_redraw.then(|| Self { next_draw: start + DELAY, is_shown: false })
    }

    /// Clears the bar when `done` reaches `total`, so that it never mixes with the output.
    pub fn draw_progress(&mut self, Progress { done, total, .. }: Progress) {
        if done == total {
            self.clear_line();
        } else if Instant::now() >= self.next_draw {
            let filled = "=".repeat((WIDTH * done / total) as usize);
            _ = write!(io::stderr(), "{CLEAR_LINE}[{filled:0$}] {done}/{total} functions", WIDTH as usize);
            (self.next_draw, self.is_shown) = (Instant::now() + INTERVAL, true);
        }
    }

    fn clear_line(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.clear_line();
    }
}
