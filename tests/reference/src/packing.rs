//! Integers to bits to bytes and back, least significant bit first (Algorithms 9 to 19).

use crate::Poly;

pub(crate) fn bit_length(value: i64) -> u32 {
    i64::BITS - value.leading_zeros()
}

/// Writes `bits` bits of each value, with no gaps. Panics on a value that does not fit.
pub fn pack(bits: u32, values: &[i64]) -> Vec<u8> {
    let bits = bits as usize;
    let mut bytes = vec![0; (values.len() * bits).div_ceil(8)];
    for (i, &value) in values.iter().enumerate() {
        assert!(value >> bits == 0, "{value} does not fit in {bits} bits");
        for j in 0..bits {
            let position = i * bits + j;
            bytes[position / 8] |= (((value >> j) & 1) as u8) << (position % 8);
        }
    }
    bytes
}

/// Reads as many whole values of `bits` bits as the bytes hold.
pub fn unpack(bits: u32, bytes: &[u8]) -> Vec<i64> {
    let bits = bits as usize;
    let bit = |position: usize| i64::from((bytes[position / 8] >> (position % 8)) & 1);
    (0..bytes.len() * 8 / bits).map(|i| (0..bits).map(|j| bit(i * bits + j) << j).sum()).collect()
}

/// Algorithm 17, over a whole vector: packs `top − v`.
pub(crate) fn pack_below(top: i64, bits: u32, v: &[Poly]) -> Vec<u8> {
    let values: Vec<i64> = v.as_flattened().iter().map(|x| top - x).collect();
    pack(bits, &values)
}

/// Algorithm 19, over a whole vector.
pub(crate) fn unpack_below(top: i64, bits: u32, bytes: &[u8]) -> Vec<Poly> {
    let values: Vec<i64> = unpack(bits, bytes).iter().map(|x| top - x).collect();
    polys(&values)
}

pub(crate) fn polys(values: &[i64]) -> Vec<Poly> {
    values.as_chunks().0.to_vec()
}
