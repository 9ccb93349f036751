//! What the readers of kubectl's output share: its command line, its tables and descriptions, and what
//! every object has.

pub mod description;
mod kind;
mod labels;
mod metadata;
mod query;
pub mod table;

pub use kind::Kind;
pub use labels::{Answer, Labels, Selector};
pub use metadata::{Metadata, ObjectIndex, ObjectName};
pub use query::{Query, Scope};

use crate::base::Token;
use crate::input::CommandLine;

/// kubectl's flags that take the next word as their value.
const FLAGS_WITH_VALUES: &str = "-n --namespace --context --kubeconfig --cluster --user -s --server --token \
    --as --as-group --request-timeout -v -o --output --timeout --grace-period -l --selector -c --container \
    --image --field-selector --sort-by -L --label-columns --tls-server-name";

pub fn operands(command: &CommandLine) -> Vec<&Token> {
    command.operands(&FLAGS_WITH_VALUES.split(' ').collect::<Vec<_>>())
}
