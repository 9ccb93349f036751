//! All Terraform of one request: its modules, and what they declare.

use std::cell::{Cell, RefCell};

use super::syntax::{Expression, Object, Term};
use crate::base::{Index, Set, Span};
use crate::input::joined_path;

#[derive(Default)]
pub struct Configuration {
    pub(super) modules: Vec<Module>,
    pub(super) resources: Vec<Resource>,
    /// From a folder to its module. A plan or state is a module with no folder.
    folders: Index,
    /// The work that evaluation has done, for the request and for the present attribute.
    pub(super) work: Cell<usize>,
    pub(super) work_on_attribute: Cell<usize>,
    pub(super) remarks: RefCell<Vec<Remark>>,
}

#[derive(Default)]
pub(super) struct Module {
    pub folder: String,
    /// Its variables' defaults, its locals, its resources and its module calls.
    pub symbols: Object,
    pub sensitive_variables: Set,
    /// The resources of a plan or state: by type, and then by id or name.
    identified: Object,
    pub resources: Vec<usize>,
    pub variable_files: Vec<VariableFile>,
    /// The `module` blocks that call it, as resources.
    pub callers: Vec<usize>,
    /// It has a file that could not be read, and that may set any variable.
    pub has_unread_variables: bool,
    /// It declares a cluster, even in a file that is broken, or gives values to a module that does.
    pub serves_cluster: bool,
}

pub(super) struct VariableFile {
    pub name: String,
    pub values: Object,
}

/// A `resource` or `module` block, or one instance in a plan or state.
pub(super) struct Resource {
    /// The resource's type, or the module's source.
    pub kind: String,
    pub is_module_call: bool,
    pub is_cluster: bool,
    /// A plan or state shows that it has been created.
    pub exists: bool,
    pub module: usize,
    pub body: Object,
    /// Its first line.
    pub head: Span,
}

/// What evaluation has to tell the user.
#[derive(PartialEq)]
pub(super) enum Remark {
    UsesDefault(String),
    UsesFile(String),
    FailedCall(Span, &'static str),
    OutOfBudget,
}

impl Module {
    /// Lets `text` stand for a resource of this type, unless it also is another one's.
    pub fn identify(&mut self, kind: &str, text: &str, resource: Expression) {
        if self.identified.get(kind).is_none() {
            self.identified.insert(kind, Expression { term: Term::Object(Object::default()), ..resource });
        }
        if let Some(Expression { term: Term::Object(by_text), .. }) = self.identified.get_mut(kind) {
            by_text.insert(text, resource);
        }
    }

    pub fn identified(&self, kind: &str, text: &str) -> Option<&Expression> {
        let Term::Object(by_text) = &self.identified.get(kind)?.term else { return None };
        by_text.get(text)
    }
}

impl Resource {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }
}

impl VariableFile {
    /// Terraform loads these by itself, and any other only when it is told to.
    pub fn is_loaded(&self) -> bool {
        let name = self.name.trim_end_matches(".json");
        name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
    }
}

impl Configuration {
    pub(super) fn new_module(&mut self) -> usize {
        self.modules.push(Module::default());
        self.modules.len() - 1
    }

    pub(super) fn module_in(&mut self, folder: &str) -> usize {
        if let Some(&module) = self.folders.get(folder) {
            return module;
        }
        let module = self.new_module();
        self.modules[module].folder = folder.to_owned();
        self.folders.insert(folder.to_owned(), module);
        module
    }

    /// `names` are the symbols that stand for it.
    pub(super) fn add_resource(&mut self, resource: Resource, names: &[String]) -> usize {
        let (index, module) = (self.resources.len(), &mut self.modules[resource.module]);
        for name in names {
            module.symbols.insert(name, Expression { term: Term::Resource(index), span: resource.head });
        }
        module.resources.push(index);
        self.resources.push(resource);
        index
    }

    /// Tells each module who calls it, and hands it the variable files of folders such as `env/` below it.
    pub(super) fn link_modules(&mut self, cluster_kinds: &[&str]) {
        for resource in &mut self.resources {
            resource.is_cluster = cluster_kinds.iter().any(|kind| resource.is(kind));
            self.modules[resource.module].serves_cluster |= resource.is_cluster;
        }
        for (index, call) in self.resources.iter().enumerate() {
            if call.is_module_call
                && call.kind.starts_with('.')
                && let Some(&called) =
                    self.folders.get(&joined_path(&self.modules[call.module].folder, &call.kind))
            {
                self.modules[called].callers.push(index);
                self.modules[call.module].serves_cluster |= self.modules[called].serves_cluster;
            }
        }
        for index in 0..self.modules.len() {
            if !self.modules[index].resources.is_empty() {
                continue;
            }
            let Some(owner) = self.module_above(index) else { continue };
            self.modules[index].serves_cluster = self.modules[owner].serves_cluster;
            self.modules[owner].has_unread_variables |= self.modules[index].has_unread_variables;
            for file in std::mem::take(&mut self.modules[index].variable_files) {
                // With its folder in front, it is not one that Terraform loads by itself.
                let name = format!("{}/{}", self.modules[index].folder, file.name.replace(".auto.", "."));
                self.modules[owner].variable_files.push(VariableFile { name, ..file });
            }
        }
    }

    /// The nearest module with resources, at most two folders up.
    fn module_above(&self, module: usize) -> Option<usize> {
        ["..", "../.."].into_iter().find_map(|path| {
            let &above = self.folders.get(&joined_path(&self.modules[module].folder, path))?;
            (!self.modules[above].resources.is_empty()).then_some(above)
        })
    }
}
