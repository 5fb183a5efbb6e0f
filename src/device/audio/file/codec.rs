//! A packet to mono sound, through Symphonia or, for the one common codec that it lacks, an Opus decoder.

use opus_rs::OpusDecoder;
use symphonia::core::{
    codecs::audio::{AudioCodecParameters, AudioDecoder, well_known::CODEC_ID_OPUS},
    errors::Error as Fault,
    packet::Packet,
};

use super::Flaw;
use crate::device::audio::{Sound, bounded, resample::RATES};

const OPUS_RATE: u32 = 48_000;
/// 120 ms.
const LONGEST_OPUS_PACKET: usize = 5_760;

pub(super) enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Box<OpusDecoder>),
}

impl Decoder {
    pub(super) fn new(codec: &AudioCodecParameters) -> Option<Self> {
        if codec.codec != CODEC_ID_OPUS {
            return symphonia::default::get_codecs()
                .make_audio_decoder(codec, &Default::default())
                .ok()
                .map(Self::Symphonia);
        }
        // A mono decoder mixes stereo down. More channels come as several streams, which it cannot read.
        let is_one_stream = codec.channels.as_ref().is_none_or(|channels| channels.count() <= 2);
        OpusDecoder::new(OPUS_RATE as i32, 1).ok().filter(|_| is_one_stream).map(|opus| Self::Opus(opus.into()))
    }

    /// `None` if only this packet is damaged.
    pub(super) fn decode(&mut self, packet: &Packet) -> Result<Option<Sound>, Flaw> {
        match self {
            Self::Symphonia(decoder) => with_symphonia(decoder.as_mut(), packet),
            Self::Opus(decoder) => Ok(with_opus(decoder, packet)),
        }
    }
}

fn with_symphonia(decoder: &mut dyn AudioDecoder, packet: &Packet) -> Result<Option<Sound>, Flaw> {
    let decoded = match decoder.decode(packet) {
        Ok(decoded) => decoded,
        Err(Fault::DecodeError(_)) => return Ok(None),
        Err(_) => return Err(Flaw::CutOff),
    };
    let (rate, channels) = (decoded.spec().rate(), decoded.num_planes().max(1));
    if !RATES.contains(&rate) {
        return Err(Flaw::Rate(rate));
    }
    let mut interleaved = Vec::<f32>::new();
    decoded.copy_to_vec_interleaved(&mut interleaved);
    let mix = |frame: &[f32]| bounded(frame.iter().sum::<f32>() / channels as f32);
    Ok(Some(Sound { samples: interleaved.chunks_exact(channels).map(mix).collect(), rate }))
}

fn with_opus(decoder: &mut OpusDecoder, packet: &Packet) -> Option<Sound> {
    // For an empty packet, the decoder would make up sound.
    packet.data.first()?;
    let mut samples = [0.0; LONGEST_OPUS_PACKET];
    let length = decoder.decode(&packet.data, LONGEST_OPUS_PACKET, &mut samples).ok()?;
    Some(Sound { samples: samples.into_iter().take(length).map(bounded).collect(), rate: OPUS_RATE })
}
