//! What a light can show, and whether it shows what was asked for.

use serde_json::Value;

use crate::home::Entity;

pub type Rgb = [u8; 3];

pub const NAMES: &[(&str, Rgb)] = &[
    ("white", [255, 255, 255]),
    ("red", [255, 0, 0]),
    ("orange", [255, 165, 0]),
    ("amber", [255, 191, 0]),
    ("gold", [255, 215, 0]),
    ("yellow", [255, 255, 0]),
    ("lime", [128, 255, 0]),
    ("green", [0, 255, 0]),
    ("light green", [144, 238, 144]),
    ("mint", [152, 255, 200]),
    ("teal", [0, 128, 128]),
    ("turquoise", [64, 224, 208]),
    ("cyan", [0, 255, 255]),
    ("aqua", [0, 255, 255]),
    ("light blue", [135, 206, 250]),
    ("sky blue", [135, 206, 235]),
    ("blue", [0, 0, 255]),
    ("dark blue", [0, 0, 139]),
    ("navy", [0, 0, 128]),
    ("indigo", [75, 0, 130]),
    ("purple", [128, 0, 128]),
    ("violet", [238, 130, 238]),
    ("lavender", [181, 126, 220]),
    ("magenta", [255, 0, 255]),
    ("pink", [255, 192, 203]),
    ("hot pink", [255, 105, 180]),
    ("crimson", [220, 20, 60]),
    ("coral", [255, 127, 80]),
    ("salmon", [250, 128, 114]),
    ("peach", [255, 190, 150]),
    ("brown", [165, 42, 42]),
];

fn has_mode(light: &Entity, modes: &[&str]) -> bool {
    light.state.list("supported_color_modes").any(|mode| modes.contains(&mode))
}

pub fn shows_colours(light: &Entity) -> bool {
    has_mode(light, &["hs", "xy", "rgb", "rgbw", "rgbww"])
}

pub fn shows_whites(light: &Entity) -> bool {
    shows_colours(light) || has_mode(light, &["color_temp"])
}

pub fn dims(light: &Entity) -> bool {
    shows_whites(light) || has_mode(light, &["brightness", "white"])
}

pub fn rgb(value: &Value) -> Option<Rgb> {
    serde::Deserialize::deserialize(value).ok()
}

/// Hue in degrees and saturation in percent.
fn hue_and_saturation(colour: Rgb) -> (f64, f64) {
    let [r, g, b] = colour.map(f64::from);
    let (max, min) = (r.max(g).max(b), r.min(g).min(b));
    let sixths = match max - min {
        0.0 => return (0.0, 0.0),
        spread if max == r => (g - b) / spread,
        spread if max == g => 2.0 + (b - r) / spread,
        spread => 4.0 + (r - g) / spread,
    };
    ((sixths * 60.0).rem_euclid(360.0), (max - min) / max * 100.0)
}

fn gaps(a: Rgb, b: Rgb) -> (f64, f64) {
    let ((hue_a, saturation_a), (hue_b, saturation_b)) = (hue_and_saturation(a), hue_and_saturation(b));
    // Near white, hue is noise.
    let hue = if saturation_a.min(saturation_b) < 10.0 { 0.0 } else { (hue_a - hue_b).abs() };
    (hue.min(360.0 - hue), (saturation_a - saturation_b).abs())
}

/// Bulbs round colours to their own gamut, and report them at full brightness.
pub(super) fn alike(a: Rgb, b: Rgb) -> bool {
    let (hue, saturation) = gaps(a, b);
    hue <= 10.0 && saturation <= 20.0
}

pub fn name(colour: Rgb) -> &'static str {
    let distance = |other: Rgb| {
        let (hue, saturation) = gaps(colour, other);
        ((hue * 2.0 + saturation) as u32, other != colour)
    };
    NAMES.iter().min_by_key(|(_, other)| distance(*other)).map_or("white", |(name, _)| name)
}

/// The colour that a bulb with no white mode shows for a temperature: the usual fit to the black-body curve.
pub fn of_kelvin(kelvin: f64) -> Rgb {
    let t = kelvin / 100.0;
    let channels = if t <= 66.0 {
        [255.0, 99.47 * t.ln() - 161.12, 138.52 * (t - 10.0).max(1.0).ln() - 305.04]
    } else {
        [329.7 * (t - 60.0).powf(-0.1332), 288.12 * (t - 60.0).powf(-0.0755), 255.0]
    };
    channels.map(|channel| channel as u8)
}
