//! One YAML document as a tree in which every key and value has its exact place.

mod changes;
mod cursor;
mod edit;
mod node;
mod parse;
mod presence;
mod scalar;
mod tree;

pub use changes::{Change, change_together};
pub use node::Node;
pub use parse::{Cause, Fault, parse};
pub use tree::{Kind, Tree};

#[cfg(test)]
mod tests;
