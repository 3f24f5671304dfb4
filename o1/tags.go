package o1

// magic starts every object (SPEC §1.1).
const magic = "O1"

// The tags of SPEC §1.2. Those of the basic types are the values of [Basic].
const (
	tagData = 0x01
	tagFunc = 0x02

	tagTypeVar    = 0x04
	tagFunType    = 0x05
	tagDataType   = 0x06
	tagRecType    = 0x07
	tagRecordType = 0x08

	tagVar    = 0x10
	tagInt    = 0x11
	tagBool   = 0x12
	tagLam    = 0x14
	tagApp    = 0x15
	tagLet    = 0x16
	tagIf     = 0x17
	tagPrim   = 0x18
	tagRef    = 0x19
	tagSelf   = 0x1A
	tagCtor   = 0x1B
	tagMatch  = 0x1C
	tagRecord = 0x1D
	tagField  = 0x1E
	tagRat    = 0x1F
	tagFloat  = 0x20
)

// canonicalNaN is the one bit pattern that a NaN may have (SPEC §1.3).
const canonicalNaN = 0x7FF8000000000000

// maxCount bounds every count, length and index. The reference kernel refuses
// larger ones, so an object with one would not open there.
const maxCount = 1 << 24
