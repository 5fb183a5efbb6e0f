//! Every kernel that this processor has, against plain arithmetic.

use fastrand::Rng;

use super::*;

/// Inputs are whole numbers that reach 127 in each block, so rounding them loses nothing.
fn check(rows: usize, inputs: usize, outputs: usize, mut number: impl FnMut() -> i8) {
    let weights: Vec<_> = (0..inputs * outputs).map(|_| number()).collect();
    let scale = |block: usize| f16::from_f32((block % 7 + 1) as f32 / 1024.0);
    let block = |(at, values): (usize, &[i8])| {
        [scale(at).to_le_bytes().to_vec(), values.iter().map(|value| value.cast_unsigned()).collect()].concat()
    };
    let stored: Vec<_> = weights.chunks(BLOCK).enumerate().flat_map(block).collect();
    let weight = |at: usize| f32::from(weights[at]) * scale(at / BLOCK).to_f32();
    let input =
        |at: usize| f32::from(if at % BLOCK == 5 { 127 } else { number().max(-127) }) / (1 + at / BLOCK % 3) as f32;
    let values: Vec<_> = (0..rows * inputs).map(input).collect();
    let bias: Vec<_> = (0..outputs).map(|output| output as f32).collect();

    assert!(Kernel::available().next().is_some());
    for kernel in Kernel::available() {
        let linear = Linear::read(&mut stored.as_slice(), inputs, outputs, kernel).unwrap().with_bias(&bias);
        assert!(linear.weights_of(outputs - 1).eq((weights.len() - inputs..weights.len()).map(weight)));
        let product = linear.apply(&Inputs::new(&values));
        let last = linear.apply(&Inputs::new(&values[(rows - 1) * inputs..]));
        assert!(product.len() == rows * last.len() && product.ends_with(&last), "{}", kernel.name);
        for (at, &found) in product.chunks(last.len()).flat_map(|row| &row[..outputs]).enumerate() {
            let (row, output) = (at / outputs, at % outputs);
            let term = |input| f64::from(values[row * inputs + input] * weight(output * inputs + input));
            let expected = f64::from(bias[output]) + (0..inputs).map(term).sum::<f64>();
            assert!((f64::from(found) - expected).abs() < 0.02, "{}, {row}, {output}: {found}", kernel.name);
        }
    }
}

#[test]
fn any_number_of_rows_and_outputs() {
    let mut random = Rng::with_seed(1);
    for rows in 1..=13 {
        check(rows, BLOCK * random.usize(1..6), random.usize(1..100), || random.i8(..));
    }
}

/// `scripts/test-arm` says which processor it emulates, so that a kernel is never left out unnoticed.
#[test]
fn the_fastest_kernel_comes_first_and_one_needs_nothing_optional() {
    let names: Vec<_> = Kernel::available().map(|kernel| kernel.name).collect();
    assert_eq!(names.last(), Some(if cfg!(target_arch = "x86_64") { &"SSE2" } else { &"NEON" }));
    if let Ok(expected) = std::env::var("EXPECTED_KERNEL") {
        assert_eq!(names[0], expected);
    }
}

#[test]
fn the_largest_numbers_do_not_overflow() {
    check(7, 64, 32, || i8::MIN);
    check(7, 64, 32, || i8::MAX);
}

#[test]
fn silence_stays_zero_and_damage_shows() {
    let [silent, tiny, damaged] = [0.0, 1e-40, f32::NAN].map(|value| Inputs::new(&[value; BLOCK]).0.remove(0));
    assert_eq!([silent.group(0), tiny.group(0)], [0, 0]);
    assert!(damaged.scale.is_nan());
}
