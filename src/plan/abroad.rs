//! The words by which German, French, Spanish, Dutch and Italian names tell a way into the house from a blind.
//! They are model-written, and in the form that `words::stems` gives. A name that is in doubt needs a yes.

const WAYS_IN: &str = "tor tur tuer garagentor hoftor gartentor einfahrtstor schiebetor rolltor haustur haustuer \
    turoffner tueroeffner toroffner toroeffner tursummer porte portail portillon gache puerta porton cancela verja \
    abrepuerta deur voordeur achterdeur garagedeur deuropener poort garagepoort hek porta portone cancello apriporta \
    basculante garaje";
/// Things that are named after the door by which they stand. They may end a compound.
const BESIDE_DOORS: &str = "licht lampe beleuchtung leuchte klingel kamera lumiere eclairage sonnette luz luce lampara \
    timbre camara lamp verlichting deurbel lampada luci campanello telecamera light camera";
const SHADES: &str = "rollladen rolladen rollo jalousie vorhang markise raffstore volet rideau rideaux persiana \
    cortina toldo rolluik gordijn gordijnen zonwering tapparella tenda veneziana";

pub(super) fn names_an_opener(name: &[String]) -> bool {
    name.iter().any(|word| WAYS_IN.split(' ').any(|way| way == word))
        && !has(name, BESIDE_DOORS)
        && !names_a_shade(name)
}

/// A garage's shutter is its door.
pub(super) fn names_a_shade(name: &[String]) -> bool {
    has(name, SHADES) && !name.iter().any(|word| word.starts_with("gara"))
}

fn has(name: &[String], endings: &str) -> bool {
    name.iter().any(|word| endings.split(' ').any(|ending| word.ends_with(ending)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::words::stems;

    #[test]
    fn openers_and_shades_are_known_by_name() {
        for name in ["Garagentor", "Türöffner", "Portail", "Puerta del garaje", "Garagedeur", "Cancello"] {
            assert!(names_an_opener(&stems(name)), "{name}");
        }
        for name in ["Monitor", "Haustür Außenlicht", "Lumière de la porte", "Rollo Tür"] {
            assert!(!names_an_opener(&stems(name)), "{name}");
        }
        assert!(names_a_shade(&stems("Küchenrollladen")) && names_a_shade(&stems("Volets du salon")));
        assert!(!names_a_shade(&stems("Rolluik garage")));
    }
}
