apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  creationTimestamp: "2026-03-02T09:30:00Z"
  name: shop.example.com
spec:
  additionalPolicies:
    node: |
      [{"Effect": "Allow", "Action": ["s3:GetObject"], "Resource": ["arn:aws:s3:::shop-assets/*"]}]
  additionalSans:
    - kube.shop.example.com
  api:
    loadBalancer:
      class: Network
      crossZoneLoadBalancing: true
      type: Internal
  authorization:
    rbac: {}
  awsLoadBalancerController:
    enabled: true
  certManager:
    enabled: true
  channel: stable
  cloudConfig:
    awsEBSCSIDriver:
      enabled: true
  cloudLabels:
    cost-centre: storefront
    environment: production
    team: platform
  cloudProvider: aws
  clusterAutoscaler:
    balanceSimilarNodeGroups: true
    enabled: true
    expander: least-waste
    scaleDownUtilizationThreshold: "0.6"
  configBase: s3://example-state-store/shop.example.com
  dnsZone: example.com
  etcdClusters:
    - cpuRequest: 200m
      etcdMembers:
        - encryptedVolume: true
          instanceGroup: control-plane-eu-west-1a
          name: a
          volumeSize: 20
          volumeType: gp3
        - encryptedVolume: true
          instanceGroup: control-plane-eu-west-1b
          name: b
          volumeSize: 20
          volumeType: gp3
        - encryptedVolume: true
          instanceGroup: control-plane-eu-west-1c
          name: c
          volumeSize: 20
          volumeType: gp3
      manager:
        backupRetentionDays: 90
      memoryRequest: 100Mi
      name: main
    - cpuRequest: 100m
      etcdMembers:
        - encryptedVolume: true
          instanceGroup: control-plane-eu-west-1a
          name: a
          volumeSize: 20
          volumeType: gp3
        - encryptedVolume: true
          instanceGroup: control-plane-eu-west-1b
          name: b
          volumeSize: 20
          volumeType: gp3
        - encryptedVolume: true
          instanceGroup: control-plane-eu-west-1c
          name: c
          volumeSize: 20
          volumeType: gp3
      manager:
        backupRetentionDays: 90
      memoryRequest: 100Mi
      name: events
  iam:
    allowContainerRegistry: true
    legacy: false
    useServiceAccountExternalPermissions: true
  kubeAPIServer:
    auditLogMaxAge: 14
    auditLogMaxBackups: 5
    auditLogMaxSize: 100
    auditLogPath: /var/log/kube-apiserver-audit.log
    oidcClientID: kubernetes
    oidcGroupsClaim: groups
    oidcIssuerURL: https://login.example.com
    oidcUsernameClaim: email
  kubeControllerManager:
    horizontalPodAutoscalerSyncPeriod: 15s
    terminatedPodGCThreshold: 500
  kubeDNS:
    nodeLocalDNS:
      cpuRequest: 25m
      enabled: true
      memoryRequest: 5Mi
    provider: CoreDNS
  kubeProxy:
    enabled: false
  kubelet:
    anonymousAuth: false
    authenticationTokenWebhook: true
    authorizationMode: Webhook
    evictionHard: memory.available<200Mi,nodefs.available<10%
    imageGCHighThresholdPercent: 80
    imageGCLowThresholdPercent: 65
    kubeReserved:
      cpu: 200m
      ephemeral-storage: 1Gi
      memory: 512Mi
    maxPods: 110
    systemReserved:
      cpu: 100m
      ephemeral-storage: 1Gi
      memory: 256Mi
  kubernetesApiAccess:
    - 10.8.0.0/16
    - 198.51.100.0/24
  kubernetesVersion: 1.35.2
  masterPublicName: api.shop.example.com
  metricsServer:
    enabled: true
    insecure: false
  networkCIDR: 172.20.0.0/16
  networking:
    cilium:
      enableNodePort: true
      enablePrometheusMetrics: true
      hubble:
        enabled: true
        metrics:
          - dns
          - drop
          - tcp
  nodeProblemDetector:
    cpuRequest: 10m
    enabled: true
    memoryRequest: 32Mi
  nodeTerminationHandler:
    enableRebalanceDraining: true
    enableSQSTerminationDraining: true
    enabled: true
  nonMasqueradeCIDR: 100.64.0.0/10
  podIdentityWebhook:
    enabled: true
  rollingUpdate:
    maxSurge: 2
    maxUnavailable: 10%
  serviceAccountIssuerDiscovery:
    discoveryStore: s3://example-oidc-store/shop.example.com
    enableAWSOIDCProvider: true
  snapshotController:
    enabled: true
  sshAccess:
    - 10.8.0.0/16
  sshKeyName: platform
  subnets:
    - cidr: 172.20.32.0/19
      name: eu-west-1a
      type: Private
      zone: eu-west-1a
    - cidr: 172.20.64.0/19
      name: eu-west-1b
      type: Private
      zone: eu-west-1b
    - cidr: 172.20.96.0/19
      name: eu-west-1c
      type: Private
      zone: eu-west-1c
    - cidr: 172.20.0.0/22
      name: utility-eu-west-1a
      type: Utility
      zone: eu-west-1a
    - cidr: 172.20.4.0/22
      name: utility-eu-west-1b
      type: Utility
      zone: eu-west-1b
    - cidr: 172.20.8.0/22
      name: utility-eu-west-1c
      type: Utility
      zone: eu-west-1c
  sysctlParameters:
    - fs.inotify.max_user_instances=8192
    - fs.inotify.max_user_watches=524288
    - net.core.somaxconn=32768
    - net.ipv4.tcp_keepalive_time=200
    - vm.max_map_count=262144
  topology:
    bastion:
      bastionPublicName: bastion.shop.example.com
    dns:
      type: Public
  updatePolicy: external
