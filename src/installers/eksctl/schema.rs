//! The fields of a ClusterConfig, as of eksctl 0.230.0. Those that bear on networking have types.

use crate::fields::Schema;

pub static SCHEMA: Schema = Schema::new(indoc::indoc! {"
    ClusterConfig
      apiVersion kind
      metadata: Metadata
      kubernetesNetworkConfig: KubernetesNetwork
      vpc: Vpc
      remoteNetworkConfig: RemoteNetworks
      nodeGroups: []SelfManagedGroup
      managedNodeGroups: []ManagedGroup
      accessConfig addons addonsConfig autoModeConfig availabilityZones capabilities cloudWatch: any
      controlPlaneScalingConfig fargateProfiles gitops iam iamIdentityMappings identityProviders: any
      karpenter kubeAPIServerConfig kubeControllerManagerConfig kubeSchedulerConfig localZones: any
      outpost privateCluster secretsEncryption upgradePolicy zonalShiftConfig: any
    Metadata
      name region version
      annotations forceUpdateVersion rollbackConfig tags: any
    KubernetesNetwork
      ipFamily serviceIPv4CIDR serviceIPv6CIDR
    Vpc
      id cidr ipv6Cidr ipv6Pool securityGroup sharedNodeSecurityGroup hostnameType controlPlaneEgressMode
      extraCIDRs extraIPv6CIDRs publicAccessCIDRs controlPlaneSecurityGroupIDs controlPlaneSubnetIDs: []string
      autoAllocateIPv6 controlPlaneOnPrivateSubnets manageSharedNodeSecurityGroupRules: bool
      subnets: Subnets
      clusterEndpoints nat: any
    Subnets
      private public: {}any
    RemoteNetworks
      remoteNodeNetworks remotePodNetworks: []RemoteNetwork
      iam vpcGatewayID: any
    RemoteNetwork
      cidrs: []string
    SelfManagedGroup
      +Group
      clusterDNS
      kubeletExtraConfig: {}any
      asgMetricsCollection classicLoadBalancerNames containerRuntime cpuCredits enclaveEnabled: any
      instancesDistribution localZones maxInstanceLifetime targetGroupARNs: any
    ManagedGroup
      +Group
      instanceTypes launchTemplate nodeRepairConfig releaseVersion spot: any
    Group
      name
      additionalVolumes ami amiFamily asgSuspendProcesses availabilityZones bottlerocket: any
      capacityReservation desiredCapacity disableIMDSv1 disablePodIMDS ebsOptimized efaEnabled: any
      enableDetailedMonitoring iam instanceMarketOptions instanceName instancePrefix instanceSelector: any
      instanceType labels maxPodsPerNode maxSize minSize outpostARN overrideBootstrapCommand placement: any
      preBootstrapCommands privateNetworking propagateASGTags securityGroups ssh subnets tags taints: any
      updateConfig volumeEncrypted volumeIOPS volumeKmsKeyID volumeName volumeSize volumeThroughput: any
      volumeType: any
"});
