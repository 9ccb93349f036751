//! The fields of a machine config, and of those further documents that are read.

use crate::fields::Schema;

pub static SCHEMA: Schema = Schema::new(indoc::indoc! {"
    Config
      version
      debug persist: bool
      machine: Machine
      cluster: Cluster
    Machine
      type token
      certSANs: []string
      kubelet: Kubelet
      network: MachineNetwork
      features: Features
      acceptedCAs baseRuntimeSpecOverrides ca controlPlane disks env files install kernel logging: any
      nodeAnnotations nodeLabels nodeTaints pods registries seccompProfiles sysctls sysfs: any
      systemDiskEncryption time udev: any
    Kubelet
      image
      clusterDNS: []string
      extraArgs extraConfig: {}any
      nodeIP: NodeIp
      credentialProviderConfig defaultRuntimeSeccompProfileEnabled disableManifestsDirectory: any
      extraMounts registerWithFQDN skipNodeRegistration: any
    NodeIp
      validSubnets: []string
    MachineNetwork
      hostname
      interfaces: []Interface
      nameservers searchDomains: []string
      disableSearchDomain: bool
      extraHostEntries kubespan: any
    Interface
      interface cidr
      addresses: []string
      bond bridge bridgePort deviceSelector dhcp dhcpOptions dummy ignore mtu routes vip vlans wireguard: any
    Features
      hostDNS: HostDns
      apidCheckExtKeyUsage diskQuotaSupport imageCache kubePrism kubernetesTalosAPIAccess: any
      nodeAddressSortAlgorithm rbac stableHostname: any
    HostDns
      enabled forwardKubeDNSToHost resolveMemberNames: bool
    Cluster
      id secret token clusterName aescbcEncryptionSecret secretboxEncryptionSecret
      controlPlane: ControlPlane
      network: ClusterNetwork
      apiServer: ApiServer
      coreDNS: CoreDns
      acceptedCAs adminKubeconfig aggregatorCA allowSchedulingOnControlPlanes allowSchedulingOnMasters: any
      ca controllerManager discovery etcd externalCloudProvider extraManifestHeaders extraManifests: any
      inlineManifests proxy scheduler serviceAccount: any
    ControlPlane
      endpoint
      localAPIServerPort: int
    ClusterNetwork
      +Ranges
      cni: Cni
    Ranges
      dnsDomain
      podSubnets serviceSubnets: []string
    Cni
      name
      urls flannel: any
    ApiServer
      image
      certSANs: []string
      extraArgs: {}any
      admissionControl auditPolicy authorizationConfig disablePodSecurityPolicy env extraVolumes resources: any
    CoreDns
      image
      disabled: bool
    HostnameConfig
      apiVersion kind auto hostname
    ResolverConfig
      apiVersion kind
      nameservers: []Nameserver
      searchDomains: SearchDomains
      hostDNS: HostDns @1.14..
    Nameserver
      address
      protocol tlsServerName @1.14..
    SearchDomains
      domains: []string
      disableDefault: bool
    KubeNetworkConfig
      apiVersion kind +Ranges
      nodeCIDRMaskSizeIPv4 nodeCIDRMaskSizeIPv6: int
    KubeClusterConfig
      apiVersion kind clusterName endpoint
    KubeAPIServerConfig
      apiVersion kind image
      certExtraSANs: []string
      extraArgs: {}any
      apiPort env resources startupProbes: any
    KubeletConfig
      apiVersion kind image
      clusterDNS: []string
      config extraArgs: {}any
      defaultRuntimeSeccompProfileEnabled: any
    KubeCoreDNSConfig
      apiVersion kind image
      enabled: bool
"});
