// Large inputs of each sort, by how many things they hold.
import { SPEC } from "./figures.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const subnet = (index) => `  - cidr: 172.20.${128 + (index >> 4)}.${(index % 16) * 16}/28
    name: extra-${index}
    type: Private
    zone: eu-west-1a
`;

const workload = (index) => `apiVersion: apps/v1
kind: Deployment
metadata: {name: web-${index}, namespace: team-${index % 50}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      dnsConfig:
        options: [{name: ndots, value: "2"}]
      containers:
      - name: web
        image: web:1.0
        env: [{name: DATABASE, value: db.shop.svc.cluster.local}]
`;

const piece = (index) => `ops@w1:~$ kubectl create namespace team-${index}
ops@w1:~$ kubectl -n team-${index} get svc
NAME   TYPE        CLUSTER-IP     EXTERNAL-IP   PORT(S)   AGE
web    ClusterIP   100.65.${index >> 7}.${(index % 128) + 1}   <none>        80/TCP    4d
`;

export const LARGE_INPUTS = {
  subnets: {
    count: 2000,
    texts: (count) => [SPEC.replace("  subnets:\n", `$&${times(count, subnet).join("")}`)],
  },
  workloads: { count: 5000, texts: (count) => [SPEC, times(count, workload).join("---\n")] },
  pieces: { count: 5000, texts: (count) => [SPEC, times(count, piece).join("")] },
};

export const requestOf = (sort, count) => ({
  files: LARGE_INPUTS[sort].texts(count).map((text) => ({ text })),
});
