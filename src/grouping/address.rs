//! What a file's path says about the cluster that it belongs to.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::words::{self, Name};
use crate::base::set_of;

/// Deeper folders are not told apart, which keeps the cost linear.
const MAX_DEPTH: usize = 32;

/// A name in a path by which a cluster can be known.
#[derive(Clone)]
pub struct Key {
    pub text: String,
    /// How many of the folders of `home` stand above it.
    pub depth: usize,
}

/// A name that is surely a cluster's, so that files with different ones are kept apart.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// `prod`, `staging` and the like, anywhere in the path.
    Environment(&'static str),
    /// A folder in `clusters/`, `overlays/` and the like.
    Folder(String),
}

impl Label {
    pub fn text(&self) -> &str {
        match self {
            Label::Environment(name) => name,
            Label::Folder(name) => name,
        }
    }

    pub fn is_of_one_sort_with(&self, other: &Label) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

#[derive(Default)]
pub struct Folder<'n> {
    /// Its path, without the folders that only sort one cluster's files, such as `patches`.
    pub home: Vec<&'n str>,
    pub keys: Vec<Key>,
    pub labels: Vec<Label>,
    /// How many of the folders of `home` lead into the outermost one for tests or examples. 0 if none does.
    pub trial_depth: usize,
    pub is_of_machines: bool,
}

pub struct Address<'n> {
    pub folder: Rc<Folder<'n>>,
    pub file_name: &'n str,
    /// The file's name up to its first extension.
    pub stem: Name,
}

impl<'n> Address<'n> {
    /// The address of each file. The folders that all of them lie in say nothing.
    pub fn of_each(names: &[&'n str]) -> Vec<Address<'n>> {
        let split = |name: &'n str| name.rsplit_once(['/', '\\']).unwrap_or(("", name));
        let paths = set_of(names.iter().map(|name| split(name).0));
        let steps: Vec<Vec<&str>> = paths.iter().map(|path| steps_of(path)).collect();
        let shared = shared_length(&steps);
        let beside_environments = parents_of_environments(&steps);
        let mut folders = BTreeMap::new();
        for (path, steps) in paths.iter().zip(&steps) {
            folders.insert(*path, Rc::new(Folder::new(steps, shared, &beside_environments)));
        }
        let address = |name: &&'n str| {
            let (path, file_name) = split(name);
            Address::new(folders[path].clone(), file_name)
        };
        names.iter().map(address).collect()
    }

    /// For a file whose cluster is known, so that its folders no longer matter.
    pub fn without_folder(name: &'n str) -> Address<'n> {
        let mut address = Address::new(Rc::default(), name.rsplit(['/', '\\']).next().unwrap_or(name));
        address.stem.environment = None;
        address
    }

    fn new(folder: Rc<Folder<'n>>, file_name: &'n str) -> Address<'n> {
        Address { folder, file_name, stem: Name::new(file_name.split('.').next().unwrap_or("")) }
    }

    pub fn labels(&self) -> Vec<Label> {
        let mut labels = self.folder.labels.clone();
        labels.extend(self.stem.environment.map(Label::Environment));
        labels
    }

    /// Every name in it that could be a cluster's.
    pub fn keys(&self) -> Vec<Key> {
        let mut keys = self.folder.keys.clone();
        let depth = self.folder.home.len();
        keys.extend(self.stem.words.iter().map(|word| Key { text: word.clone(), depth }));
        if self.stem.words.len() > 1 {
            keys.push(Key { text: self.stem.key(), depth });
        }
        keys
    }

    pub fn is_of_machines(&self) -> bool {
        self.stem.is_of_machines || self.folder.is_of_machines
    }
}

impl<'n> Folder<'n> {
    fn new(steps: &[&'n str], shared: usize, beside_environments: &BTreeSet<&[&str]>) -> Folder<'n> {
        let mut folder = Folder::default();
        for (index, &step) in steps.iter().enumerate().skip(shared) {
            let parent = if index > 0 { steps[index - 1] } else { "" };
            let mut name = Name::new(step);
            if step == "test" && beside_environments.contains(&steps[..index]) {
                name.environment = Some("test");
            }
            let key = name.key();
            if words::is_container(parent) && !key.is_empty() {
                folder.labels.push(Label::Folder(key.clone()));
            } else if words::is_system_folder(step) {
                break;
            } else if name.environment.is_some() {
                // Whatever else its name suggests, it is an environment's own folder.
            } else if name.is_within_cluster || [step, parent].into_iter().any(words::holds_ansible_variables)
            {
                folder.is_of_machines |= name.is_of_machines;
                continue;
            } else if words::is_trial(step) && folder.trial_depth == 0 {
                folder.trial_depth = folder.home.len() + 1;
            }
            folder.labels.extend(name.environment.map(Label::Environment));
            if !key.is_empty() {
                folder.keys.push(Key { text: key, depth: folder.home.len() });
            }
            folder.home.push(step);
        }
        folder
    }
}

fn steps_of(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).take(MAX_DEPTH).collect()
}

fn shared_length(paths: &[Vec<&str>]) -> usize {
    let Some(first) = paths.first() else { return 0 };
    let shared = |path: &Vec<&str>| first.iter().zip(path).take_while(|(a, b)| a == b).count();
    paths.iter().map(shared).min().unwrap_or(0)
}

/// Beside `prod`, a folder named `test` is an environment too, and holds no tests.
fn parents_of_environments<'s>(paths: &'s [Vec<&'s str>]) -> BTreeSet<&'s [&'s str]> {
    let mut parents = BTreeSet::new();
    for steps in paths {
        for (index, step) in steps.iter().enumerate() {
            if words::is_environment(step) {
                parents.insert(&steps[..index]);
            }
        }
    }
    parents
}
