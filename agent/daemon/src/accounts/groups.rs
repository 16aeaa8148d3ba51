//! Which of some groups a user is in.

use std::{ffi::CString, fs, io, path::Path};

use nix::unistd::{Group, User, getgrouplist};

use super::entry;

/// As a new login would get them, so a change applies without logging out.
pub(super) fn in_system(user: &str, wanted: Vec<String>) -> io::Result<Vec<String>> {
    let primary = User::from_name(user)?.ok_or(io::ErrorKind::NotFound)?.gid;
    let all = getgrouplist(&CString::new(user)?, primary)?;
    let mut found = Vec::new();
    for name in wanted {
        // getgrouplist does not report a source that fails, so the group's own list is read too.
        let has_user =
            |group: Group| all.contains(&group.gid) || group.mem.iter().any(|member| member == user);
        if Group::from_name(&name)?.is_some_and(has_user) {
            found.push(name);
        }
    }
    Ok(found)
}

pub(super) fn in_files(folder: &Path, user: &str, mut wanted: Vec<String>) -> io::Result<Vec<String>> {
    let (passwd, groups) =
        (fs::read_to_string(folder.join("passwd"))?, fs::read_to_string(folder.join("group"))?);
    let primary = entry(&passwd, user).and_then(|fields| fields.get(3).copied());
    wanted.retain(|name| {
        matches!(entry(&groups, name).as_deref(), Some([_, _, gid, members])
            if Some(*gid) == primary || members.split(',').any(|member| member == user))
    });
    Ok(wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_systems_root_is_in_its_primary_group_and_in_none_that_does_not_exist() {
        let wanted = ["no-such-group", "root"].map(str::to_owned).to_vec();
        assert_eq!(in_system("root", wanted).unwrap(), ["root"]);
    }
}
