//! Lookup output and error lines.

use crate::marks::check;
use crate::support::*;

const DNS_SERVICE: &str = "\nkube-dns   ClusterIP   10.8.0.10   <none>   53/UDP\n";

#[test]
fn prose_about_lookups_is_no_symptom() {
    check(
        "Pods can't resolve anything, and we can't find why. Is it the nameserver limits?\nnameserver 192.0.2.53\n",
        &[],
    );
}

#[test]
fn lookup_output_blames_the_search_domain_that_it_ended_at() {
    let node = "search lan.example.com\nnameserver 192.0.2.53\n\n";
    for output in [
        "*** Can't find example.org.lan.example.com: No answer\n",
        "*** Can't find example.de.lan.example.com: No answer\n",
        "Name: api.example.lan.example.com\nAddress: 192.0.2.80\n",
        "** server can't find example.org.lan.example.com: SERVFAIL\n",
        "PING example.org.lan.example.com (192.0.2.80) 56(84) bytes of data.\n",
        "example.org.lan.example.com has address 192.0.2.80\n",
        "example.org.lan.example.com. 30 IN A 192.0.2.80\n",
        "$ getent hosts example.de\n192.0.2.80  example.de.lan.example.com\n",
    ] {
        check(&format!("{node}{output}"), &["symptom/caught-by-search lan.example.com"]);
    }
    for healthy in [
        "$ getent hosts w1.example.com\n127.0.1.1 w1.example.com\n",
        "I read the README of plugin/loop and kept it.\n",
        "$ nslookup wiki\nName: wiki.lan.example.com\nAddress: 192.0.2.80\n",
        "** server can't find example.org.lan.example.com: NXDOMAIN\nName: example.org\nAddress: 203.0.113.7\n",
        "Name: db.shop.svc.cluster.local\nAddress: 10.96.4.7\n*** Can't find db.shop.svc.cluster.local: No answer\n",
    ] {
        check(&format!("{node}{healthy}"), &[]);
    }
    check("$ ping www.example.com\nPING www.example.com.edgekey.net (192.0.2.9): 56 data bytes\n", &[]);
}

#[test]
fn a_failed_lookup_is_explained_by_the_rest_of_the_paste() {
    let message = |text: &str| diagnostic(&report(text), "symptom/failed-lookup").message.clone();
    let timeout = "E0412 10:11:12 dial tcp: lookup db.shop.svc\non 10.96.0.10:53: read udp 10.244.1.4:43->10.96.0.10:53: i/o timeout\n";
    assert!(message(timeout).contains("`10.96.0.10` gave no reply"));
    assert!(message(&format!("{timeout}{DNS_SERVICE}")).contains("the DNS Service is at `10.8.0.10`"));
    let other = "clusterDomain: k8s.example\n\ncurl: (6) Could not resolve host: db.shop.svc.cluster.local\n";
    assert!(message(other).contains("the cluster domain is `k8s.example`"));
}

#[test]
fn other_clients_than_go_also_complain_of_a_missing_name() {
    let line = "curl: (60) SSL: no alternative certificate subject name matches target host name 'a.example'";
    check(line, &["symptom/known-error no alternative certificate subject"]);
}

#[test]
fn an_error_line_is_reported_once_however_often_it_repeats() {
    let line = "[FATAL] plugin/loop: Loop (127.0.0.1:55953 -> :53) detected for zone \".\"\n";
    check(&line.repeat(3), &["symptom/forwarding-loop plugin/loop: Loop"]);
    check(
        "The event says \"Search Line\nlimits were exceeded\" again.\n",
        &["symptom/known-error Search Line\nlimits"],
    );
}
