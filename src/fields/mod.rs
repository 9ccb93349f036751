//! Checks of single fields, which every Go program makes in much the same way. Installers and
//! readers of Kubernetes objects share them, and with them a few rules.

mod decode;
mod judge;
mod rules;
mod schema;
pub mod units;

pub use decode::Decoder;
pub use judge::{Judge, subject};
pub use rules::*;
pub use schema::Schema;
