//! Compares pairs of recordings as two rooms would, for `benches/two-rooms`.
//! Each argument is a file of 32-bit floats at 16 kHz, and the second of each pair is from the nearer microphone.

use voice_bridge_core::listen::Fingerprint;

fn main() -> std::io::Result<()> {
    let read = |file: &String| -> std::io::Result<_> {
        let samples = std::fs::read(file)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect::<Vec<_>>();
        Ok(Fingerprint::of(&samples))
    };
    for [far, near] in Vec::from_iter(std::env::args().skip(1)).as_chunks().0 {
        println!("{:?}", read(far)?.compare(&read(near)?));
    }
    Ok(())
}
