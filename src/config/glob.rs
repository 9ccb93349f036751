//! Patterns of paths, as in `.gitignore`, with braces for alternatives.

const MAX_LENGTH: usize = 1000;
const MAX_ALTERNATIVES: usize = 256;

/// Any number of folders.
const ANY_FOLDERS: &str = "**";

/// It matches a file, or a folder and so all that is in it.
pub struct Glob {
    /// Each is a list of patterns for one name, or `ANY_FOLDERS`.
    alternatives: Vec<Vec<String>>,
}

impl Glob {
    /// The error ends a sentence that starts with the pattern.
    pub fn new(pattern: &str) -> Result<Glob, &'static str> {
        if pattern.is_empty() || pattern.len() > MAX_LENGTH {
            return Err("is not a pattern: one has 1 to 1,000 characters");
        }
        if pattern.starts_with('!') {
            return Err("starts with `!`, but a pattern cannot take files back");
        }
        if pattern.contains('\\') {
            return Err("holds a backslash. Write `/` between folders, on every system");
        }
        let mut alternatives = Vec::new();
        for text in expand_braces(pattern)? {
            let mut steps = vec![];
            // A bare name stands for that name in any folder.
            if !text.trim_end_matches('/').contains('/') {
                steps.push(ANY_FOLDERS.to_owned());
            }
            for step in text.split('/').filter(|step| !matches!(*step, "" | ".")) {
                if step == ".." {
                    return Err("leads out of the folder that it applies to");
                }
                if step.rfind('[') > step.rfind(']') {
                    return Err("opens a `[` that it does not close");
                }
                steps.push(step.to_owned());
            }
            steps.push(ANY_FOLDERS.to_owned());
            alternatives.push(steps);
        }
        Ok(Glob { alternatives })
    }

    /// `path` is the names that lead from the pattern's folder to a file or a folder.
    pub fn matches(&self, path: &[&str]) -> bool {
        self.alternatives.iter().any(|steps| {
            let is_star = |step: usize| steps[step] == ANY_FOLDERS;
            with_stars(steps.len(), path.len(), &is_star, &|step, name| {
                matches_name(&steps[step], path[name])
            })
        })
    }
}

fn expand_braces(pattern: &str) -> Result<Vec<String>, &'static str> {
    let (mut pending, mut expanded) = (vec![pattern.to_owned()], Vec::new());
    while let Some(text) = pending.pop() {
        let Some((before, rest)) = text.rsplit_once('{') else {
            expanded.push(text);
            continue;
        };
        let (choices, after) = rest.split_once('}').ok_or("opens a `{` that it does not close")?;
        pending.extend(choices.split(',').map(|choice| format!("{before}{choice}{after}")));
        if pending.len() + expanded.len() > MAX_ALTERNATIVES {
            return Err("has more than 256 alternatives");
        }
    }
    Ok(expanded)
}

fn matches_name(pattern: &str, name: &str) -> bool {
    if !pattern.contains(['*', '?', '[']) {
        return pattern == name;
    }
    let (mut units, mut rest) = (Vec::new(), pattern);
    while let Some(first) = rest.chars().next() {
        let class_end = if first == '[' { rest.find(']') } else { None };
        let unit;
        (unit, rest) = rest.split_at(class_end.map_or(first.len_utf8(), |end| end + 1));
        units.push(unit);
    }
    let characters: Vec<char> = name.chars().collect();
    let fits = |unit: usize, character: usize| matches_character(units[unit], characters[character]);
    with_stars(units.len(), characters.len(), &|unit| units[unit] == "*", &fits)
}

/// `unit` is a character, `?`, or a class such as `[0-9]` or `[!a]`.
fn matches_character(unit: &str, character: char) -> bool {
    let Some(class) = unit.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return unit == "?" || unit.starts_with(character);
    };
    let negated = class.strip_prefix(['!', '^']);
    let members: Vec<char> = negated.unwrap_or(class).chars().collect();
    let is_in_range = |range: &[char]| range[1] == '-' && (range[0]..=range[2]).contains(&character);
    (members.contains(&character) || members.windows(3).any(is_in_range)) == negated.is_none()
}

/// Whether a pattern's units cover a list of items, where a star takes any number of them.
/// Only the latest star is ever tried again, so no pattern takes exponential time.
fn with_stars(
    units: usize,
    items: usize,
    is_star: &dyn Fn(usize) -> bool,
    fits: &dyn Fn(usize, usize) -> bool,
) -> bool {
    let (mut unit, mut item, mut retry) = (0, 0, None);
    while item < items {
        if unit < units && is_star(unit) {
            unit += 1;
            retry = Some((unit, item));
        } else if unit < units && fits(unit, item) {
            unit += 1;
            item += 1;
        } else if let Some((after_star, taken_up_to)) = retry {
            unit = after_star;
            item = taken_up_to + 1;
            retry = Some((unit, item));
        } else {
            return false;
        }
    }
    (unit..units).all(is_star)
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn patterns_match_as_in_gitignore() {
        let cases = [
            ("clusters/prod/**", "clusters/prod/apps/db.yaml", true),
            ("clusters/prod", "clusters/prod/db.yaml", true),
            ("clusters/prod", "clusters/production/db.yaml", false),
            ("clusters/prod", "old/clusters/prod/db.yaml", false),
            ("prod/", "apps/prod/db.yaml", true),
            ("/prod", "apps/prod/db.yaml", false),
            ("./prod", "prod/db.yaml", true),
            ("*.sops.yaml", "talos/secret.sops.yaml", true),
            ("apps/*.yaml", "apps/shop/db.yaml", false),
            ("**/prod/**/*.y?ml", "prod/db.yaml", true),
            ("{apps,infra}/{dev,prod}", "infra/prod/db.yaml", true),
            ("node-[0-9].yaml", "node-7.yaml", true),
            ("node-[!0-9].yaml", "node-7.yaml", false),
            ("caf?", "café", true),
            ("*a*a*a*a*a*a*a*a*a*a*a*a*b", &"a".repeat(200), false),
        ];
        for (pattern, path, expected) in cases {
            let steps: Vec<&str> = path.split('/').collect();
            assert_eq!(Glob::new(pattern).unwrap().matches(&steps), expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn what_would_not_work_as_meant_is_refused() {
        for pattern in ["", "!apps", "apps\\prod", "../apps", "{a,b", "node-[0", &"{a,b}".repeat(9)] {
            assert!(Glob::new(pattern).is_err(), "{pattern}");
        }
    }
}
