//! A crate with a site for each kind of mutation, beside look-alikes whose mutants would not compile.
#![deny(warnings)]
use std::cmp::Ordering;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

#[derive(Debug)]
pub enum Refusal {
    TooLong,
    Backwards,
}

pub fn excerpt(text: &str, start: usize, end: usize) -> Result<String, Refusal> {
    if start > end {
        return Err(Refusal::Backwards);
    }
    if end > text.len() {
        return Err(Refusal::TooLong);
    }
    Ok(text[start..end].to_string())
}

pub fn count_pages(lines: usize, per_page: usize) -> usize {
    (lines + per_page - 1) / per_page
}

pub fn sum_odd(last: u32) -> u32 {
    let mut total = 0u32;
    for n in 1..=last {
        if n % 2 == 0 {
            continue;
        }
        total += n;
    }
    total
}

pub fn is_short_tag(word: &str) -> bool {
    if word.len() > 0 && !word.starts_with('#') {
        return false;
    }
    word.chars().count() < 8
}

pub fn span(low: u32, high: u32) -> u32 {
    let gap = subtract(high, low);
    gap.max(1) + low.min(high.pow(2))
}

fn subtract(from: u32, amount: u32) -> u32 {
    from.saturating_sub(amount)
}

pub fn save(out: &mut impl Write, rows: &[String], buffer: &mut String) -> io::Result<()> {
    for row in rows.iter().rev() {
        buffer.clear();
        buffer.push_str(row);
        out.write_all(buffer.as_bytes())?;
    }
    out.flush()
}

pub fn by_length(a: &(u8, u8), b: &(u8, u8)) -> Ordering {
    a.1.cmp(&b.1)
}

pub fn next_ids(ids: &[u8]) -> Vec<u8> {
    ids.iter().map(|id| id + 1).collect()
}

pub fn time_left(began: Instant, ended: Instant, limit: Duration) -> Duration {
    limit.saturating_sub(ended - began)
}

pub fn join(first: String, second: String) -> Vec<String> {
    let mut all = Vec::new();
    all.push(first);
    all.push(second);
    all
}

pub fn fits(small: u8, large: usize) -> bool {
    small < 255 && small as usize <= large
}

pub fn run_alone(turn: &Mutex<()>, work: fn()) {
    let _guard = turn.lock().unwrap();
    work();
}

pub async fn notify(enter: fn() -> String) {
    let _span = enter();
    let _ = std::future::ready(1).await;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_right() {
        assert_eq!(excerpt("abcd", 1, 4).unwrap(), "bcd");
        assert_eq!((count_pages(10, 5), count_pages(11, 5)), (2, 3));
        assert_eq!(sum_odd(5), 9);
        assert!(is_short_tag("#éééééé") && !is_short_tag("#abcdefg") && !is_short_tag("a#"));
        assert_eq!((span(2, 7), span(7, 3)), (7, 8));
    }
}
