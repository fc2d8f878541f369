//! Moves a new thread off its parent's CPU.
//!
//! In a virtual machine, Linux often starts a thread on its parent's CPU and leaves both there for several
//! milliseconds, which is a third of a run on libclc.

#[cfg(target_os = "linux")]
use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

/// The CPU on which a thread was running when it spawned the workers.
#[derive(Clone, Copy)]
pub(crate) struct ParentCpu(#[cfg(target_os = "linux")] usize);

#[cfg(target_os = "linux")]
impl ParentCpu {
    pub fn current() -> Self {
        Self(sched_getcpu())
    }

    /// Migrates the calling thread if it is on the parent's CPU, and then restores its affinity mask.
    pub fn migrate_thread(self) {
        if sched_getcpu() == self.0
            && let Ok(allowed_cpus) = sched_getaffinity(None)
        {
            let mut other_cpus = allowed_cpus;
            other_cpus.unset(self.0);
            _ = sched_setaffinity(None, &other_cpus).and_then(|()| sched_setaffinity(None, &allowed_cpus));
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl ParentCpu {
    pub fn current() -> Self {
        Self()
    }

    pub fn migrate_thread(self) {}
}
