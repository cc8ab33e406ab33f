// What IR can ask of a back end, beside its instructions: attributes, metadata, module flags,
// operand bundles and collectors. One table gives a meaning to each name that LLVM 14 to 22 acts
// on, so that nothing is dropped merely because nobody thought of it. A target's features and CPUs
// have a table of their own.
#ifndef ISELC_IR_REQUESTS_H
#define ISELC_IR_REQUESTS_H

#include "support/text.h"

typedef enum RequestKind {
    REQUEST_PARAMETER,  // a keyword on a parameter or a result
    REQUEST_KEYWORD,    // a keyword on a function or a call
    REQUEST_STRING,     // "key"="value" on a function, a call or a variable
    REQUEST_CALLEE,     // the same, where it says what state of the processor a callee expects
    REQUEST_ATTACHMENT, // metadata on a global or an instruction
    REQUEST_LIST,       // named metadata
    REQUEST_FLAG,       // of the module
    REQUEST_BUNDLE,
    REQUEST_COLLECTOR,
    REQUEST_KIND_COUNT
} RequestKind;

typedef enum Meaning {
    HONOURED,
    HONOURED_BY_SOME, // the targets that list it in InstructionSet.requests; the others refuse it
    HARMLESS,         // the code is right without it
    REFUSED,
} Meaning;

typedef struct Request {
    RequestKind kind;
    Meaning meaning;
    const char *names;  // separated by commas; one that ends in '*' stands for any with that start
    const char *remark; // what is done, why nothing need be, or why it is refused
} Request;

// Ends with a row that has no names.
extern const Request requests[];

// Whether the name is in a list like Request.names, which may be NULL.
bool request_is_listed(Text name, const char *names);

// NULL if the table lacks the name.
const Request *find_request(RequestKind kind, Text name);
// The same, more quickly, among only the rows that some target refuses.
const Request *find_refusal(RequestKind kind, Text name);

#endif
