//! The `spirant` command as users and build systems call it.

mod compatibility;
mod files;
mod flags;
mod support;
mod terminal;
