//! What a walk of a folder asks: which entries to open, and which files to keep for `analyze`.
//!
//! The core reads no files, so the caller walks, be it a disk or a git tree.

use serde::{Deserialize, Serialize};

use crate::base::among;
use crate::base::wording::quote;
use crate::config::{self, Config, Glob, Root};
use crate::input::{self, Sources};
use crate::request::{ConfigFile, File, RequestError};
use crate::vocabulary::vocabulary;

const EXTENSIONS: &str = "yaml yml json sh crt textproto txtpb pbtxt prototxt tf tfvars";
const TEMPLATE_EXTENSIONS: &str = "j2 jinja jinja2 tpl tmpl gotmpl tftpl template";

/// Entries of folders, and what to leave out.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Listing {
    /// Paths. That of a folder ends in `/`.
    pub entries: Vec<String>,
    /// Patterns, as in `kubeplumb.yaml`, that start from the working directory.
    #[serde(default)]
    pub exclude: Vec<String>,
    /// `kubeplumb.yaml`. If it has a fault, which `analyze` reports, everything is excluded.
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "InputFile"))]
    pub config: Option<File>,
    /// As in a request.
    #[serde(default)]
    pub working_directory: Option<String>,
}

/// What a walk does with an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Open,
    /// Hidden, `node_modules`, or a file with the name of no format that is read.
    Unrelated,
    /// A `testdata` or `vendor` folder. These hold other people's files, and some that are broken on purpose.
    Foreign,
    Excluded,
    /// A `kubeplumb.yaml`.
    Config,
}

/// One choice for each entry.
pub fn choose_entries(listing: &Listing) -> Result<Vec<Choice>, RequestError> {
    let directory = listing.working_directory.as_deref();
    let mut globs = Vec::new();
    for (index, pattern) in listing.exclude.iter().enumerate() {
        let refusal = |why| RequestError {
            field: format!("exclude[{index}]"),
            problem: format!("{} {why}", quote(pattern)),
        };
        globs.push(Glob::new(pattern).map_err(refusal)?);
    }
    let given = ConfigFile { working_directory: listing.working_directory.clone(), ..ConfigFile::default() };
    let config = match Sources::new(listing.config.as_slice()).files.first() {
        Some(source) => config::read(source, &given, &crate::catalog::known_names()).ok(),
        None => Some(Config::default()),
    };
    let (here, anywhere) = (Root::new("", directory), Root::default());
    let is_excluded = |entry: &str| {
        // Outside the working directory, a pattern is matched against the path as it was typed.
        let path = || here.path_to(entry).or_else(|| anywhere.path_to(entry.trim_start_matches("../")));
        config.as_ref().is_none_or(|config| config.excludes(entry))
            || (!globs.is_empty() && path().is_some_and(|path| globs.iter().any(|glob| glob.matches(&path))))
    };
    let choose = |entry: &String| match by_name(entry) {
        Choice::Open | Choice::Foreign | Choice::Config if is_excluded(entry) => Choice::Excluded,
        choice => choice,
    };
    Ok(listing.entries.iter().map(choose).collect())
}

fn by_name(entry: &str) -> Choice {
    let name = entry.trim_end_matches('/').rsplit('/').next().unwrap_or("");
    match (name, entry.ends_with('/')) {
        _ if name.starts_with('.') => Choice::Unrelated,
        ("node_modules", true) => Choice::Unrelated,
        ("testdata" | "test_data" | "test-data" | "vendor", true) => Choice::Foreign,
        (_, true) => Choice::Open,
        _ if config::is_config_name(name) => Choice::Config,
        _ if is_worth_opening(&name.to_ascii_lowercase()) => Choice::Open,
        _ => Choice::Unrelated,
    }
}

/// What a file is, its content then decides.
fn is_worth_opening(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return name == "corefile" };
    if among(TEMPLATE_EXTENSIONS, extension) {
        let inner = stem.rsplit_once('.').map_or("yaml", |(_, inner)| inner);
        return !among(TEMPLATE_EXTENSIONS, inner) && (!stem.contains('.') || is_worth_opening(stem));
    }
    among(EXTENSIONS, extension)
        || (extension == "conf" && stem.contains("resolv"))
        || (among("conf env", extension) && stem.contains("kubeadm"))
}

/// Whether `analyze` would read any of a file that is marked as `found`. It parses nothing.
pub fn can_matter(file: &File) -> bool {
    input::can_matter(file, &vocabulary())
}
