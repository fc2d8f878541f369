//! Enforcement of the memory limit.
//!
//! Each loop whose memory grows with the input calls a checkpoint with the bytes that it holds or is about to allocate.
//! With no limit, a checkpoint is one comparison. In [`MemoryScope::Process`] a checkpoint also samples the resident set
//! size, which covers every allocation, whether or not a checkpoint counts it.

use crate::{Error, Pool, Result, error};
use bumpalo::Bump;
use std::cell::Cell;
use std::fs;
use std::time::{Duration, Instant};

/// In [`MemoryScope::Translation`]: the allowance for code, the caller's stack and fixed-size buffers.
const FIXED_BYTES: usize = 6 << 20;
/// In [`MemoryScope::Process`]: the fraction of the limit, as a divisor, that absorbs growth between two samples.
const HEADROOM_DIVISOR: usize = 6;
/// In [`MemoryScope::Process`]: the resident code of any translation. It does not grow, so it needs no headroom.
const RESIDENT_CODE_BYTES: usize = 3 << 20;
/// The minimum time between two samples on one thread. Page faults add a few hundred KiB in this time.
const SAMPLE_INTERVAL: Duration = Duration::from_micros(200);
const STATUS_PATH: &str = "/proc/self/status";

/// The memory that a limit applies to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryScope {
    /// The memory of one translation, whatever else the process does. It is estimated conservatively from the sizes of
    /// the translator's buffers, so the result depends only on the input.
    #[default]
    Translation,
    /// The peak resident set size of the whole process, as Linux reports it. This is exact, and suits a process that
    /// only translates.
    Process,
}

/// A memory limit, and the part of it that is reserved. The default has no limit.
#[derive(Clone, Copy, Debug)]
pub struct MemoryBudget {
    limit: usize,
    reserved_bytes: usize,
    scope: MemoryScope,
    /// Whether this budget comes from [`limit_to`](Self::limit_to).
    is_partial: bool,
    subject: &'static str,
}

impl Default for MemoryBudget {
    fn default() -> Self {
        Self::new(None, MemoryScope::default())
    }
}

impl MemoryBudget {
    /// A budget of `limit` bytes with nothing reserved.
    pub fn new(limit: Option<usize>, scope: MemoryScope) -> Self {
        Self {
            limit: limit.unwrap_or(usize::MAX),
            reserved_bytes: 0,
            scope,
            is_partial: false,
            subject: "the module's tables",
        }
    }

    /// Whether there is a limit.
    #[inline]
    pub fn is_limited(&self) -> bool {
        self.limit != usize::MAX
    }

    /// Sets `subject`, the name shown in limit errors.
    pub fn named(self, subject: &'static str) -> Self {
        Self { subject, ..self }
    }

    /// The counted bytes that fit in this budget.
    pub fn available_bytes(&self) -> usize {
        let max_counted_bytes = match self.scope {
            MemoryScope::Translation => self.limit.saturating_sub(FIXED_BYTES) / 3 * 2,
            MemoryScope::Process => self.limit / HEADROOM_DIVISOR * (HEADROOM_DIVISOR - 1),
        };
        max_counted_bytes.saturating_sub(self.reserved_bytes)
    }

    /// Returns the budget that remains after reserving `count_bytes()`, which is only called if there is a limit.
    #[inline]
    pub fn reserve(self, count_bytes: impl FnOnce() -> usize) -> Result<Self> {
        if self.is_limited() { self.reserve_bytes(count_bytes()) } else { Ok(self) }
    }

    /// Fails unless `count_bytes()` fit in the budget.
    #[inline]
    pub fn check(&self, count_bytes: impl FnOnce() -> usize) -> Result<()> {
        if self.is_limited() { self.reserve_bytes(count_bytes()).map(drop) } else { Ok(()) }
    }

    /// Returns a budget with at most `max_bytes` available.
    pub fn limit_to(self, max_bytes: usize) -> Self {
        Self {
            reserved_bytes: self.reserved_bytes + self.available_bytes().saturating_sub(max_bytes),
            is_partial: true,
            ..self
        }
    }

    /// In [`MemoryScope::Process`], fails if the resident set size has exceeded the limit at any time, including between
    /// checkpoints.
    pub fn check_peak(&self) -> Result<()> {
        if self.is_limited() && self.scope == MemoryScope::Process {
            self.named("the translation").check_required(read_peak_resident_bytes()?)?;
        }
        Ok(())
    }

    #[cold]
    fn reserve_bytes(self, bytes: usize) -> Result<Self> {
        let reserved_bytes = self.reserved_bytes.saturating_add(bytes);
        self.check_required(match self.scope {
            // The extra half covers copies when a buffer grows, small side tables and the allocator's free lists.
            MemoryScope::Translation => FIXED_BYTES.saturating_add(reserved_bytes).saturating_add(reserved_bytes / 2),
            MemoryScope::Process => {
                // Counts include unused capacity, so they only divide the budget among threads.
                let counted_bytes = if self.is_partial { reserved_bytes } else { 0 };
                let resident_bytes = sample_resident_bytes()?.unwrap_or(0);
                let add_headroom = |bytes: usize, fixed_bytes| {
                    bytes.saturating_add(bytes.saturating_sub(fixed_bytes) / (HEADROOM_DIVISOR - 1))
                };
                add_headroom(counted_bytes, 0).max(add_headroom(resident_bytes, RESIDENT_CODE_BYTES))
            }
        })?;
        Ok(Self { reserved_bytes, ..self })
    }

    fn check_required(&self, required_bytes: usize) -> Result<()> {
        if required_bytes <= self.limit { Ok(()) } else { Err(self.create_limit_error(required_bytes)) }
    }

    fn create_limit_error(&self, required_bytes: usize) -> Error {
        let (subject, limit, required) = (self.subject, self.limit >> 10, required_bytes.div_ceil(1 << 10));
        error!(
            Memory,
            "{subject} cannot fit in the memory limit of {limit} KiB: at least {required} KiB are needed; \
             raise Options::memory_limit"
        )
    }
}

/// Returns the resident set size, or `None` if this thread sampled it less than [`SAMPLE_INTERVAL`] ago.
fn sample_resident_bytes() -> Result<Option<usize>> {
    thread_local!(static LAST_SAMPLE_TIME: Cell<Option<Instant>> = const { Cell::new(None) });
    let now = Instant::now();
    if LAST_SAMPLE_TIME.get().is_some_and(|last| now - last < SAMPLE_INTERVAL) {
        return Ok(None);
    }
    LAST_SAMPLE_TIME.set(Some(now));
    read_status_bytes("VmRSS:").map(Some)
}

/// Returns the peak resident set size of the process, which only Linux reports.
pub fn read_peak_resident_bytes() -> Result<usize> {
    read_status_bytes("VmHWM:")
}

fn read_status_bytes(field: &str) -> Result<usize> {
    // The file starts with the process name, which need not be UTF-8.
    let status = fs::read(STATUS_PATH).map_err(|error| error!(Io, "cannot read {STATUS_PATH}: {error}"))?;
    let status = String::from_utf8_lossy(&status);
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB")?.trim().parse().ok());
    value.map(|kib: usize| kib << 10).ok_or_else(|| error!(Io, "expected `{field} N kB` in {STATUS_PATH}"))
}

/// Returns the bytes that `arena` has allocated since it was reset.
pub fn arena_bytes(arena: &Bump) -> usize {
    arena.allocated_bytes() - arena.chunk_capacity()
}

impl Pool<'_> {
    /// Fails unless this pool and `arena` fit in the pool's budget.
    #[inline]
    pub fn check_budget(&self, arena: &Bump) -> Result<()> {
        self.budget.check(|| self.heap_bytes() + arena_bytes(arena))
    }
}
