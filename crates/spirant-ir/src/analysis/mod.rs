//! Analyses of a [`Body`](crate::Body). Each is computed in the arena without recursion, in time linear in the size of
//! the body (times a logarithm for path compression), and is valid until the body is rewritten.

mod cfg;
mod cycles;
mod dominators;
mod loops;
mod tree;
mod uses;

pub use cfg::Cfg;
pub use cycles::Cycles;
pub use dominators::{Dominators, PostDominators};
pub use loops::Loops;
pub use uses::{Use, Uses};
