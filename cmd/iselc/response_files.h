// Arguments of the form @file.
#ifndef ISELC_COMMAND_RESPONSE_FILES_H
#define ISELC_COMMAND_RESPONSE_FILES_H

typedef struct Words {
    char **items;
    int count;
    void *storage; // the newest block of them, which starts with the address of the one before
} Words;

// The arguments, with each @file replaced by the words in it. They last as long as the process.
Words expand_response_files(int count, char **arguments);

#endif
