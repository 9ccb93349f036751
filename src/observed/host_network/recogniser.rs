//! Where a listing of routes or addresses starts and ends among other text.

use crate::base::among;
use crate::input::{Form, Recogniser, first_line, is_shown_address};

pub const LISTING: Form = Form::Other("routes and addresses");

pub static RECOGNISER: Recogniser = Recogniser {
    form: LISTING,
    starts: |rest| is_listed(first_line(rest)),
    continues: |next| next.starts(LISTING) || (next.is_indented && !next.follows_blank),
    #[cfg(test)]
    own: &[
        "default via 192.0.2.1 dev eth0\n10.244.0.0/24 dev cni0 proto kernel\nblackhole 10.244.1.0/26",
        "2: eth0: <BROADCAST,UP> mtu 1500\n    link/ether 02:00:00:00:00:01\n    inet 192.0.2.7/24 scope global eth0",
        "eth0  UP  192.0.2.7/24",
        "eth0: flags=4163<UP>  mtu 1500\n        inet 192.0.2.7  netmask 255.255.255.0",
        "Destination  Gateway  Genmask  Flags\n0.0.0.0  192.0.2.1  0.0.0.0  UG",
        "FLANNEL_NETWORK=10.244.0.0/16\nFLANNEL_MTU=1450",
    ],
    #[cfg(test)]
    not_own: &["traffic via the gateway", "1: install it", "inet is down"],
    ..Recogniser::BARE
};

fn is_listed(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or(""));
    let is_destination = || first == "default" || is_shown_address(first);
    let is_numbered = first.strip_suffix(':').is_some_and(|number| number.parse::<u32>().is_ok());
    match (first, second) {
        ("Destination", "Gateway") => true,
        (_, "via" | "dev" | "proto") => is_destination(),
        ("inet" | "inet6" | "blackhole" | "unreachable", _) => {
            is_shown_address(second.trim_start_matches("addr:"))
        }
        (_, "UP" | "DOWN" | "UNKNOWN") => is_shown_address(third),
        (_, "Link") => third.starts_with("encap"),
        _ if is_numbered => among("inet inet6", third) || (second.ends_with(':') && third.starts_with('<')),
        _ if third.starts_with("255.") || third == "0.0.0.0" => is_destination(),
        _ => second.starts_with("flags=") || (first.starts_with("FLANNEL_") && first.contains('=')),
    }
}
