//! The spec that the rules' examples build on.

/// A small Cluster that kOps accepts, and further lines of its `spec`.
macro_rules! example {
    ($lines:literal) => {
        $crate::installers::kops::example::example!("shop.example.com", "aws", $lines)
    };
    ($name:literal, $cloud:literal, $lines:literal) => {
        concat!(
            "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata:\n  name: ", $name, "\nspec:\n  cloudProvider: ", $cloud,
            "\n  etcdClusters:\n  - name: main\n    etcdMembers:\n    - {name: a, instanceGroup: control-plane}\n",
            "  subnets:\n  - {name: a, zone: eu-west-1a, type: Private, cidr: 172.20.0.0/19}\n",
            $lines
        )
    };
}
pub(super) use example;
