//! A module's `source`, which has several spellings for one module.

/// `OWNER/NAME/PROVIDER`, and any `//folder`, for a module from a registry or from the GitHub repository
/// behind it. Any other source stays as it is.
pub fn registry_name(source: &str) -> String {
    if source.starts_with('.') {
        return source.to_owned();
    }
    let address = source.split('?').next().unwrap_or(source);
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (package, folder) = address.split_at(address.find("//").unwrap_or(address.len()));
    let folder = folder.trim_end_matches(['/', '.']);
    let parts: Vec<&str> = package.trim_end_matches(".git").split(['/', ':']).collect();
    match parts[..] {
        [host, owner, repository] if host.ends_with("github.com") => {
            match repository.strip_prefix("terraform-").and_then(|rest| rest.split_once('-')) {
                Some((provider, name)) => format!("{owner}/{name}/{provider}{folder}"),
                None => source.to_owned(),
            }
        }
        [_, owner, name, provider] => format!("{owner}/{name}/{provider}{folder}"),
        _ => source.to_owned(),
    }
}
