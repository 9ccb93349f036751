//! Where a file lies as seen from a folder, from their names alone.

/// A folder that patterns start from.
#[derive(Default)]
pub struct Root {
    working_directory: String,
    steps: Vec<String>,
}

impl Root {
    /// Relative names, `folder` among them, start at `working_directory`.
    pub fn new(folder: &str, working_directory: Option<&str>) -> Root {
        let working_directory = working_directory.unwrap_or("").to_owned();
        let steps = steps(folder, &working_directory).into_iter().map(str::to_owned).collect();
        Root { working_directory, steps }
    }

    /// The names that lead from here to a file. `None` if it lies elsewhere.
    pub fn path_to<'a>(&'a self, name: &'a str) -> Option<Vec<&'a str>> {
        let mut path = steps(name, &self.working_directory);
        if path.len() < self.steps.len() || self.steps.iter().zip(&path).any(|(own, step)| own != step) {
            return None;
        }
        let below = path.split_off(self.steps.len());
        if below.first() == Some(&"..") { None } else { Some(below) }
    }
}

fn steps<'a>(name: &'a str, working_directory: &'a str) -> Vec<&'a str> {
    let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
    let start = if is_absolute { "" } else { working_directory };
    let mut steps = Vec::new();
    for step in start.split('/').chain(name.split('/')) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => steps.truncate(steps.len() - 1),
            _ => steps.push(step),
        }
    }
    steps
}
