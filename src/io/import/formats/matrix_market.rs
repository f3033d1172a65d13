//! Reads Matrix Market, including the nonstandard headers of Network Repository files. Ids start at
//! 1.

use itertools::Itertools;

use super::sniff::SniffInput;
use crate::graph::Node;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::source::Source;
use crate::io::import::text::split_lines;
use crate::number::{parse_matrix_cell, parse_number};
use crate::{Error, Result};

fn split_tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',']).filter(|token| !token.is_empty())
}

fn parse_integers<const N: usize>(line: &str) -> Option<[u64; N]> {
    split_tokens(line).map(|token| token.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A zero-based `[row, column]` and a weight.
type MatrixEntry = ([u64; 2], Option<f64>);

pub fn matches_format(file: &SniffInput) -> bool {
    let banner = file.text.trim_start().trim_start_matches(['%', ' ']);
    file.has_extension("mtx")
        || banner.get(..12).is_some_and(|word| word.eq_ignore_ascii_case("MatrixMarket"))
}

pub fn read_graph(source: Source) -> Result<ImportBuilder> {
    let all_lines = split_lines(source.text).collect_vec();
    let (comments, data): (Vec<&str>, Vec<&str>) =
        all_lines.into_iter().partition(|line| line.starts_with(['%', '#']));
    let banner = comments.first().copied().unwrap_or_default().to_lowercase();
    let mut builder = ImportBuilder::new(source.name);
    let ([height, width], entries) = if banner.contains("matrix array") {
        read_array_format(source, &data, &banner)?
    } else {
        read_coordinate_format(source, &comments, &data, &mut builder)?
    };

    let is_bipartite = height != width || source.context.options.bipartite;
    let count = if is_bipartite { height.saturating_add(width) } else { height };
    builder.check_declared_node_count(count, source.text.len())?;
    builder.add_numbered_nodes(1..height as usize + 1, is_bipartite.then_some(0))?;
    if is_bipartite {
        builder.add_numbered_nodes(1..width as usize + 1, Some(1))?;
        builder.finish_bipartition(&format!("The rows and columns of {}", source.name));
    }
    let offset = if is_bipartite { height } else { 0 };
    for ([row, column], weight) in entries {
        builder.add_edge(row as Node, (offset + column) as Node, weight);
    }
    Ok(builder)
}

fn read_coordinate_format(
    source: Source,
    comments: &[&str],
    data: &[&str],
    builder: &mut ImportBuilder,
) -> Result<([u64; 2], Vec<MatrixEntry>)> {
    let commented_size = comments.iter().find_map(|line| parse_integers::<3>(&line[1..]));
    let (size, data) =
        match (data.first().and_then(|line| parse_integers::<3>(line)), commented_size) {
            (_, Some(size)) if size[2] == data.len() as u64 => (size, data),
            (Some(size), _) if size[2] + 1 == data.len() as u64 => (size, &data[1..]),
            (Some([height, width, count]), _) | (_, Some([height, width, count])) => {
                builder.check_declared_node_count(height.max(width), source.text.len())?;
                let found = data.len().saturating_sub(usize::from(commented_size.is_none()));
                let message = format!(
                    "{count} entries are declared, but {found} follow. Check that the file is whole"
                );
                return Err(Error::in_file(source.name, None, message));
            }
            _ => {
                return Err(
                    source.error(0, "the line of rows, columns and entries is missing. Add it")
                );
            }
        };
    let entry = |line: &&str| {
        source.context.report_progress(source.get_offset(line), source.text.len());
        let mut tokens = split_tokens(line);
        let position = [tokens.next()?.parse().ok()?, tokens.next()?.parse().ok()?];
        // The weight of a complex entry is its modulus.
        let weight = match (tokens.next(), tokens.next()) {
            (Some(real), Some(imaginary)) => {
                Some(parse_number(real)?.hypot(parse_number(imaginary)?))
            }
            (Some(real), None) => Some(parse_matrix_cell(real)?),
            _ => None,
        };
        Some((position, weight))
    };
    let line_error = |line: &str, message| source.error(source.get_offset(line), message);
    let entries = data.iter().map(|line| {
        entry(line).ok_or_else(|| {
            line_error(line, "an entry is a row, a column and perhaps a number. Correct this one")
        })
    });
    let mut entries: Vec<MatrixEntry> = entries.try_collect()?;
    let first = u64::from(entries.iter().all(|entry| !entry.0.contains(&0)));
    if first == 0 {
        builder
            .notes
            .push(format!("{} counts from 0, so each id is 1 more than there.", source.name));
    }
    for ((position, _), line) in entries.iter_mut().zip(data) {
        *position = position.map(|index| index - first);
        if position[0] >= size[0] || position[1] >= size[1] {
            return Err(line_error(
                line,
                "this entry lies outside the matrix. Correct it, or the size",
            ));
        }
    }
    Ok(([size[0], size[1]], entries))
}

/// Reads values in column-major order. A symmetric matrix stores only its lower triangle.
fn read_array_format(
    source: Source,
    data: &[&str],
    banner: &str,
) -> Result<([u64; 2], Vec<MatrixEntry>)> {
    let size_error = || {
        Error::in_file(
            source.name,
            None,
            "the values do not fill the declared size. Check that the file is whole",
        )
    };
    let (size, values) = data.split_first().ok_or_else(size_error)?;
    let [height, width] = parse_integers(size)
        .filter(|size| size.iter().all(|&length| length <= values.len() as u64 + 1))
        .ok_or_else(size_error)?;
    let is_general = banner.contains("general");
    let is_skew = banner.contains("skew");
    let get_first_row = |column| if is_general { 0 } else { column + u64::from(is_skew) };
    let mut positions =
        (0..width).flat_map(|column| (get_first_row(column)..height).map(move |row| [row, column]));
    let mut entries = Vec::new();
    for line in values {
        let weight = split_tokens(line).next().and_then(parse_matrix_cell);
        let weight = weight.ok_or_else(|| {
            source.error(source.get_offset(line), "this is not a number. Correct it")
        })?;
        let position = positions.next().ok_or_else(size_error)?;
        entries.extend((weight != 0.0).then_some((position, Some(weight))));
    }
    positions.next().map_or(Ok(([height, width], entries)), |_| Err(size_error()))
}
