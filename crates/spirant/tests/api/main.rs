//! The Rust API as a compiler uses it.

mod libraries;
mod linking;
mod support;
mod threads;
mod translator;
mod vulkan;
