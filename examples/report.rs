//! Prints the report for each request on standard input, both as one line of JSON.
//!
//! ```sh
//! echo '{"files": [{"text": "search localhost\nnameserver 192.0.2.1\n"}]}' | cargo run --example report
//! ```

use std::error::Error;
use std::io::stdin;

fn main() -> Result<(), Box<dyn Error>> {
    for line in stdin().lines() {
        let request: kubeplumb::Request = serde_json::from_str(&line?)?;
        println!("{}", serde_json::to_string(&kubeplumb::analyze(&request)?)?);
    }
    Ok(())
}
