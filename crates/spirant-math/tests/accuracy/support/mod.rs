//! The reference functions, operands and error measure that the host's and the device's accuracy tests share.

pub mod error;
pub mod format;
pub mod functions;
pub mod samples;
