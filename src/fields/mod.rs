//! Checks of single fields, which every Go program makes in much the same way. Installers and
//! readers of Kubernetes objects share them, and with them a few rules.

mod decode;
mod rules;
mod schema;
pub mod units;
mod validator;

pub use decode::Decoder;
pub use rules::*;
pub use schema::Schema;
pub use validator::{Validator, subject};
