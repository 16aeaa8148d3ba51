use std::collections::{BTreeMap, BTreeSet};

/// The administrator's folder, under the root. It is the only one that is edited.
pub const LOCAL: &str = "etc/pam.d";
/// Where libpam looks next, for a file that a package ships.
pub const VENDOR: &str = "usr/lib/pam.d";

/// A machine's PAM files, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    pub local: BTreeMap<String, Vec<u8>>,
    pub vendor: BTreeMap<String, Vec<u8>>,
    /// Those of `local` that are symbolic links, as to what authselect generates.
    pub links: BTreeSet<String>,
}

impl Tree {
    /// The file that libpam would read for a service or an include, with its path.
    pub(crate) fn find(&self, name: &str) -> Option<(String, &[u8])> {
        [(LOCAL, &self.local), (VENDOR, &self.vendor)].into_iter().find_map(|(folder, files)| {
            let name = name.strip_prefix(&format!("/{folder}/")).unwrap_or(name);
            Some((format!("/{folder}/{name}"), &files.get(name)?[..]))
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn names(&self) -> BTreeSet<&str> {
        self.local.keys().chain(self.vendor.keys()).map(String::as_str).collect()
    }

    /// With a file of the administrator's written, or deleted.
    pub(crate) fn with(&self, name: &str, file: Option<Vec<u8>>) -> Self {
        let mut tree = self.clone();
        match file {
            Some(file) => tree.local.insert(name.to_owned(), file),
            None => tree.local.remove(name),
        };
        tree
    }
}

pub(crate) fn local_path(name: &str) -> String {
    format!("/{LOCAL}/{name}")
}
