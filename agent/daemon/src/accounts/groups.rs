//! Whether a user is in each of some groups. `None` is for a group that cannot be found.

use std::{ffi::CString, fs, io, path::Path};

use nix::unistd::{Group, User, getgrouplist};

use super::entry;

/// As a new login would get them, so a change applies without logging out.
pub(super) fn in_system(user: &str, wanted: &[String]) -> io::Result<Vec<Option<bool>>> {
    let primary = User::from_name(user)?.ok_or(io::ErrorKind::NotFound)?.gid;
    let all = getgrouplist(&CString::new(user)?, primary)?;
    // getgrouplist does not report a source that fails, so the group's own list is read too.
    let has_user = |group: Group| all.contains(&group.gid) || group.mem.iter().any(|member| member == user);
    Ok(wanted.iter().map(|name| Group::from_name(name).ok().flatten().map(has_user)).collect())
}

pub(super) fn in_files(folder: &Path, user: &str, wanted: &[String]) -> io::Result<Vec<Option<bool>>> {
    let (passwd, groups) =
        (fs::read_to_string(folder.join("passwd"))?, fs::read_to_string(folder.join("group"))?);
    let primary = entry(&passwd, user).and_then(|fields| fields.get(3).copied());
    let has_user = |name: &String| match entry(&groups, name)?[..] {
        [_, _, gid, members] => Some(Some(gid) == primary || members.split(',').any(|member| member == user)),
        _ => None,
    };
    Ok(wanted.iter().map(has_user).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_systems_root_is_in_its_primary_group_and_a_missing_group_is_not_known() {
        assert_eq!(
            in_system("root", &["no-such-group", "root"].map(str::to_owned)).unwrap(),
            [None, Some(true)]
        );
    }
}
