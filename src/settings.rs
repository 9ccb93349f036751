//! A request's options, checked and parsed once.

use std::collections::BTreeMap;

use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Origin, Set, Sourced, Version, names};
use crate::config::Options;
use crate::request::{Request, RequestError, ToolVersion, UpstreamAnswers, ZoneAnswer};

/// The name under which a paste shows the version of Kubernetes itself.
pub const KUBERNETES: &str = "Kubernetes";

#[derive(Clone)]
pub struct Settings<'r> {
    /// For the options that need no parsing.
    pub request: &'r Request,
    pub namespace: &'r str,
    pub networks: Vec<(&'r str, IpNet)>,
    /// With the tool's name, or `""` for whichever the input names.
    tool_versions: Vec<(&'r str, Sourced<Version>)>,
    shown_versions: Vec<(&'r str, Sourced<Version>)>,
    upgrades: Vec<(&'r str, Sourced<Version>)>,
    kubernetes_version: Option<Sourced<Version>>,
}

impl<'r> Settings<'r> {
    pub fn new(request: &'r Request) -> Result<Self, RequestError> {
        check_file_names(request)?;
        if let Some(zone) = &request.zone {
            check_zone("zone", zone)?;
        }
        check_upstreams(request)?;
        if request.only_new && request.baseline.is_none() {
            return Err(RequestError { field: "onlyNew".into(), problem: "needs a baseline".into() });
        }
        let optional =
            |field, text: &Option<String>| text.as_deref().map(|text| version(field, text)).transpose();
        Ok(Settings {
            request,
            upgrades: by_tool("upgradeTo", request.upgrade_to.as_ref())?,
            namespace: namespace(request)?,
            networks: networks(request)?,
            tool_versions: by_tool("toolVersion", request.tool_version.as_ref())?,
            shown_versions: Vec::new(),
            kubernetes_version: optional("kubernetesVersion", &request.kubernetes_version)?
                .map(|version| Sourced::new(version, Origin::Set, "Given as `kubernetesVersion`.")),
        })
    }

    /// Adds the networks of `kubeplumb.yaml`, and takes from it each version that is not given yet.
    pub fn with(&self, options: &'r Options) -> Settings<'r> {
        let mut settings = self.clone();
        settings.upgrades.extend(options.upgrade_to.map(|to| ("", Sourced::new(to, Origin::Set, ""))));
        settings.networks.extend(options.networks.iter().map(|(name, range)| (name.as_str(), *range)));
        settings
            .tool_versions
            .extend(options.tool_versions.iter().map(|(tool, version)| (&**tool, version.clone())));
        if settings.kubernetes_version.is_none() {
            settings.kubernetes_version.clone_from(&options.kubernetes_version);
        }
        settings
    }

    /// Takes each version that is not given yet from what a cluster's input shows, by tool.
    pub fn with_shown(mut self, shown: Vec<(&'static str, Sourced<Version>)>) -> Settings<'r> {
        for (tool, version) in shown {
            if tool == KUBERNETES {
                self.kubernetes_version.get_or_insert(version);
            } else if !tool.is_empty() {
                self.shown_versions.push((tool, version));
            }
        }
        self
    }

    /// The version that the caller gave for this installer, or else the one that the input shows.
    pub fn tool_version(&self, tool: &str) -> Option<Sourced<Version>> {
        of_tool(&self.tool_versions, tool).or_else(|| of_tool(&self.shown_versions, tool)).cloned()
    }

    /// The version that this installer is to move to.
    pub fn upgrade_of(&self, tool: &str) -> Option<Version> {
        of_tool(&self.upgrades, tool).map(|to| to.value)
    }

    pub fn any_upgrade(&self) -> Option<Version> {
        self.upgrades.first().map(|(_, to)| to.value)
    }

    /// The names under which the caller gave versions, each with its field of the request.
    pub fn named_tools(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let present = self.tool_versions.iter().map(|(name, _)| ("toolVersion", *name));
        let next = self.upgrades.iter().map(|(name, _)| ("upgradeTo", *name));
        present.chain(next).filter(|(_, name)| !name.is_empty())
    }

    /// The Kubernetes version to use where no input states one.
    pub fn kubernetes_version(&self) -> Sourced<Version> {
        match &self.kubernetes_version {
            Some(version) => version.clone(),
            None => Sourced::assumed(
                Version::NEWEST_KUBERNETES,
                "The input names no version, so the newest known is used.",
            ),
        }
    }
}

fn refuse<T>(field: impl Into<String>, value: &str, problem: &str) -> Result<T, RequestError> {
    Err(RequestError { field: field.into(), problem: format!("{} {problem}", quote(value)) })
}

fn version(field: &str, text: &str) -> Result<Version, RequestError> {
    Version::parse(text).map_or_else(|| refuse(field, text, "is not a version such as 1.36 or v1.36.2"), Ok)
}

fn by_tool<'r>(
    field: &str,
    option: Option<&'r ToolVersion>,
) -> Result<Vec<(&'r str, Sourced<Version>)>, RequestError> {
    let given = |version| Sourced::new(version, Origin::Set, format!("Given as `{field}`."));
    let mut versions = Vec::new();
    match option {
        None => {}
        Some(ToolVersion::Any(text)) => versions.push(("", given(version(field, text)?))),
        Some(ToolVersion::ByTool(by_tool)) => {
            for (tool, text) in by_tool {
                versions.push((tool, given(version(&format!("{field}.{tool}"), text)?)));
            }
        }
    }
    Ok(versions)
}

fn of_tool<'v>(versions: &'v [(&str, Sourced<Version>)], tool: &str) -> Option<&'v Sourced<Version>> {
    let (_, version) =
        versions.iter().find(|(name, _)| name.is_empty() || name.eq_ignore_ascii_case(tool))?;
    Some(version)
}

fn namespace(request: &Request) -> Result<&str, RequestError> {
    let namespace = request.namespace.as_deref().unwrap_or("default");
    match names::label_fault(namespace) {
        Some(fault) => refuse("namespace", namespace, &format!("is not a namespace's name: {fault}")),
        None => Ok(namespace),
    }
}

fn networks(request: &Request) -> Result<Vec<(&str, IpNet)>, RequestError> {
    let mut networks = Vec::new();
    for (index, network) in request.networks.iter().enumerate() {
        let Some(range) = net::parse_cidr(&network.cidr, LeadingZeros::Decimal) else {
            let problem = format!("is not a CIDR: {}", net::cidr_fault(&network.cidr));
            return refuse(format!("networks[{index}].cidr"), &network.cidr, &problem);
        };
        networks.push((network.name.as_str(), range.trunc()));
    }
    Ok(networks)
}

fn check_file_names(request: &Request) -> Result<(), RequestError> {
    let mut seen = Set::default();
    for (index, file) in request.files.iter().enumerate() {
        if !seen.insert(file.name_at(index)) {
            return refuse(
                format!("files[{index}].name"),
                &file.name_at(index),
                "is the name of an earlier file",
            );
        }
    }
    Ok(())
}

fn check_upstreams(request: &Request) -> Result<(), RequestError> {
    let is_address =
        |text: &str| net::parse_ip(text.trim_matches(['[', ']']), LeadingZeros::Refused).is_some();
    for (server, answers) in &request.upstreams {
        let has_port = net::split_port(server)
            .is_some_and(|(host, port)| is_address(host) && port.parse::<u16>().is_ok());
        if !has_port && !is_address(server) {
            return refuse(
                "upstreams",
                server,
                "is not a server's address, such as 192.0.2.53 or 192.0.2.53:5353",
            );
        }
        if let UpstreamAnswers::Zone(zone) = answers {
            check_zone(&format!("upstreams.{server}"), zone)?;
        }
    }
    Ok(())
}

fn check_zone(field: &str, zone: &BTreeMap<String, ZoneAnswer>) -> Result<(), RequestError> {
    for (name, answer) in zone {
        let wrong = match answer {
            ZoneAnswer::Addresses(list) => {
                list.iter().find(|text| net::parse_ip(text, LeadingZeros::Refused).is_none())
            }
            ZoneAnswer::Failure(code) => {
                Some(code).filter(|code| !["NODATA", "SERVFAIL", "REFUSED"].contains(&code.as_str()))
            }
        };
        if let Some(wrong) = wrong {
            return refuse(
                format!("{field}.{name}"),
                wrong,
                "is neither an address in a list nor NODATA, SERVFAIL or REFUSED",
            );
        }
    }
    Ok(())
}
