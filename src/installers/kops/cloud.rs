//! The clouds that kOps builds clusters on.

use super::object::Object;

#[derive(Clone, Copy, PartialEq)]
pub enum Cloud {
    Aws,
    Azure,
    DigitalOcean,
    Gce,
    Hetzner,
    OpenStack,
    Scaleway,
    Linode,
    Metal,
}

/// Each with its v1alpha2 name, its v1alpha3 key, and the first release that has it.
static NAMED: [(Cloud, &str, &str, u16); 8] = [
    (Cloud::Aws, "aws", "aws", 25),
    (Cloud::Azure, "azure", "azure", 25),
    (Cloud::DigitalOcean, "digitalocean", "do", 25),
    (Cloud::Gce, "gce", "gce", 25),
    (Cloud::Hetzner, "hetzner", "hetzner", 25),
    (Cloud::OpenStack, "openstack", "openstack", 25),
    (Cloud::Scaleway, "scaleway", "scaleway", 26),
    (Cloud::Linode, "linode", "linode", 36),
];

impl Cloud {
    pub fn of(cluster: &Object, release: u16) -> Option<Cloud> {
        if release >= 31 && cluster.root.at("metadata.labels").get("alpha.kops.k8s.io/cloud").str() == "metal"
        {
            return Some(Cloud::Metal);
        }
        Cloud::named_in(cluster, release).next()
    }

    /// The clouds under `cloudProvider`. v1alpha3 has room for several, though only one is allowed.
    pub fn named_in(cluster: &Object, release: u16) -> impl Iterator<Item = Cloud> {
        let (provider, is_v1alpha3) = (cluster.at("cloudProvider"), cluster.is_v1alpha3);
        NAMED.iter().filter_map(move |&(cloud, name, key, since)| {
            let is_named = if is_v1alpha3 { provider.get(key).is_present() } else { provider.str() == name };
            (is_named && release >= since).then_some(cloud)
        })
    }

    pub fn names(release: u16) -> Vec<&'static str> {
        NAMED.iter().filter(|(.., since)| release >= *since).map(|(_, name, ..)| *name).collect()
    }

    /// The values of `topology.dns.type` that a release takes on this cloud.
    pub fn dns_types(self, release: u16) -> &'static [&'static str] {
        match (self, release) {
            (_, 25) | (Cloud::Azure, 26..=27) | (Cloud::DigitalOcean | Cloud::Scaleway, 26) => {
                &["Public", "Private"]
            }
            (_, ..=35) | (Cloud::Aws | Cloud::Gce | Cloud::OpenStack, _) => &["Public", "Private", "None"],
            (Cloud::DigitalOcean | Cloud::Scaleway, _) => &["Public", "None"],
            _ => &["None"],
        }
    }

    /// What a Kubernetes component's own `cloudProvider` may be.
    pub fn component_names(self) -> &'static [&'static str] {
        match self {
            Cloud::Aws => &["external", "aws"],
            Cloud::Azure => &["external", "azure"],
            Cloud::Gce => &["external", "gce"],
            Cloud::OpenStack => &["external", "openstack"],
            _ => &["external"],
        }
    }
}
