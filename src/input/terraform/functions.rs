//! `cidrhost`, `cidrsubnet` and `cidrsubnets`.

use super::value::{Content, Value};
use crate::base::Span;
use crate::base::net::{self, IpNet, LeadingZeros};

const NO_ROOM: &str = "the CIDR has no room for that";

pub fn is_known(name: &str) -> bool {
    matches!(name, "cidrhost" | "cidrsubnet" | "cidrsubnets")
}

/// An error is why Terraform stops at this call, as the end of a sentence.
pub fn call<'c>(name: &str, arguments: &[Value], span: Span) -> Result<Content<'c>, &'static str> {
    let Some((first, rest)) = arguments.split_first() else { return Ok(Content::Unknown) };
    let numbers: Option<Vec<i64>> = rest.iter().map(|argument| argument.text()?.parse().ok()).collect();
    // A variable often has the empty string for a default that its user is meant to replace.
    let (Some(prefix), Some(numbers)) = (first.text().filter(|text| !text.is_empty()), numbers) else {
        return Ok(Content::Unknown);
    };
    let range =
        net::parse_cidr(prefix, LeadingZeros::Decimal).ok_or("its first argument is no CIDR")?.trunc();
    let text = match (name, &numbers[..]) {
        ("cidrhost", &[number]) => host(range, number).ok_or(NO_ROOM)?,
        ("cidrsubnet", &[bits, number]) => subnet(range, bits, number).ok_or(NO_ROOM)?.to_string(),
        ("cidrsubnets", sizes) => {
            let item = |block: IpNet| Value::new(Content::Text(block.to_string()), span).through(span);
            return Ok(Content::List(subnets(range, sizes).ok_or(NO_ROOM)?.into_iter().map(item).collect()));
        }
        _ => return Ok(Content::Unknown),
    };
    Ok(Content::Text(text))
}

/// A negative number counts from the end.
fn host(range: IpNet, number: i64) -> Option<String> {
    let last = net::number_of(range.broadcast()) - net::number_of(range.network());
    let distance = u128::from(number.unsigned_abs());
    let offset = if number < 0 { last.checked_sub(distance - 1)? } else { distance };
    Some(net::nth(range, offset)?.to_string())
}

fn subnet(range: IpNet, bits: i64, number: i64) -> Option<IpNet> {
    let (length, size) = block_size(range, bits)?;
    IpNet::new(net::nth(range, u128::try_from(number).ok()?.checked_mul(size)?)?, length).ok()
}

/// Consecutive blocks, each aligned to its own size.
fn subnets(range: IpNet, sizes: &[i64]) -> Option<Vec<IpNet>> {
    let (mut blocks, mut next) = (Vec::new(), 0u128);
    for &bits in sizes {
        let (length, size) = block_size(range, bits)?;
        let start = next.checked_next_multiple_of(size)?;
        blocks.push(IpNet::new(net::nth(range, start)?, length).ok()?);
        next = start.saturating_add(size);
    }
    Some(blocks)
}

/// The prefix length and the number of addresses of a block that is `bits` longer.
fn block_size(range: IpNet, bits: i64) -> Option<(u8, u128)> {
    let bits = u8::try_from(bits).ok()?;
    let host_bits = net::host_bits(range).checked_sub(bits)?;
    Some((range.prefix_len() + bits, 2u128.saturating_pow(host_bits.into())))
}
