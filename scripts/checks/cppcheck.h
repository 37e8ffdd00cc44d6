/* Macros of libcrypto and Python, without which cppcheck cannot parse their users. */
#define PyAPI_FUNC(type) type
#define ASN1_SEQUENCE(name) int name[]
#define static_ASN1_SEQUENCE_END_name(type, name) ;
