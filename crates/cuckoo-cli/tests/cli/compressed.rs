//! gzip and zstd.

use std::io::Write;

use structured_zstd::encoding::{CompressionLevel, FrameCompressor};

use crate::sandbox::{Sandbox, list, sample};

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn zstd(text: &[u8]) -> Vec<u8> {
    let mut encoder: FrameCompressor = FrameCompressor::new(CompressionLevel::Fastest);
    encoder.set_content_checksum(true);
    encoder.compress_independent_frame(text)
}

#[test]
fn a_compressed_list_gives_the_same_filter_from_a_file_or_a_pipe() {
    let plain = list(0..100_000);
    let reference = Sandbox::with_filter("", &plain);
    let (first, second) = plain.as_bytes().split_at(123_456);
    let utf16: Vec<_> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for packed in [
        [gzip(first), gzip(second)].concat(),
        [b"\x50\x2a\x4d\x18\x01\0\0\0x".into(), zstd(first), zstd(b""), zstd(second)].concat(),
        gzip(&zstd(plain.as_bytes())),
        gzip(&utf16),
    ] {
        assert!(Sandbox::with_filter("", &packed).filter() == reference.filter());
        reference.write("packed", &packed);
        reference.run("check f -c packed").exits(0).prints("100000\n");
    }
    Sandbox::new().pipe("build -o f", gzip(&sample("hosts.txt"))).says("--domains");
    Sandbox::new().pipe("build -o f", zstd(&sample("error-page.txt"))).refuses("web page");
}

#[test]
fn a_cut_or_damaged_download_is_an_error_even_with_skip_bad() {
    let plain = list(0..1000);
    for (name, packed) in [("gzip", gzip(plain.as_bytes())), ("zstd", zstd(plain.as_bytes()))] {
        let mut damaged = packed.clone();
        *damaged.last_mut().unwrap() ^= 1;
        for bytes in [&packed[..packed.len() / 2], &packed[..packed.len() - 1], &damaged] {
            Sandbox::new().pipe("build -o f --skip-bad", bytes).refuses(name);
        }
    }
}

#[test]
fn the_limit_on_a_line_holds_after_decompression() {
    let bomb = gzip(&[b'x'; 1 << 20]).repeat(1000);
    Sandbox::new().pipe("build -o f", bomb).refuses(":1: the line is longer than 16 MiB");
}
