//! A word that stands alone below a command which asks for a secret, such as `cat node-token`.

use std::net::IpAddr;

use super::Found;
use super::names::classify_path;
use super::values::secret_under;
use crate::base::among;
use crate::input::lines::lines_of;

const PRINTERS: &str = "cat echo printenv kubectl terraform tofu vault aws gcloud az";

pub fn find(found: &mut Found) {
    for (above, line) in lines_of(found.text).zip(lines_of(found.text).skip(1)) {
        let output = line.trim_ascii_end();
        let is_one_word = output.starts_with(char::is_alphanumeric)
            && !output.contains(' ')
            && !output.ends_with([':', '$', '#', '%']);
        if !is_one_word || output.parse::<IpAddr>().is_ok() {
            continue;
        }
        let mut words = above.split(' ').skip_while(|word| !word.ends_with(['$', '#', '%', '❯'])).skip(1);
        if words.find(|word| *word != "sudo").is_some_and(|program| among(PRINTERS, program))
            && let Some(what) = words.find_map(|word| secret_under(classify_path(word), output))
        {
            found.add(output, what);
        }
    }
}
