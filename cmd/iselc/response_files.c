// Response files, split as GNU tools split them: at white space, with quotes and backslashes.
#include "response_files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "input.h"
#include "messages.h"

// The most response files in one command. The limit also stops a file that includes itself.
enum { MOST_FILES = 1000 };

// Copies the word at `*text` to `word`, and moves past it.
static char *take_word(const char **text, char *word) {
    const char *next = *text;
    for (char quote = 0; *next && (quote || !isspace((unsigned char)*next)); next++) {
        if (*next == '\\' && next[1])
            *word++ = *++next;
        else if (*next == quote)
            quote = 0;
        else if (!quote && (*next == '"' || *next == '\''))
            quote = *next;
        else
            *word++ = *next;
    }
    *word++ = '\0';
    *text = next;
    return word;
}

// Replaces the word at `index`, which is @FILE, with the words in that file.
static void splice_file(Words *words, int index) {
    Input file = read_input(words->items[index] + 1);
    const char *text = file.bytes + (strncmp(file.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    // The words are no longer than the text, and go after the list of them.
    size_t most_words = (size_t)words->count + file.size / 2 + 1;
    char **storage = allocated(malloc((1 + most_words) * sizeof *storage + file.size + 1));
    char **items = storage + 1;
    storage[0] = words->storage;
    char *word = (char *)(items + most_words);
    int count = index, later_count = words->count - index - 1;
    memcpy(items, words->items, (size_t)index * sizeof *items);
    while (*(text += strspn(text, " \t\n\v\f\r"))) {
        items[count++] = word;
        word = take_word(&text, word);
    }
    memcpy(items + count, words->items + index + 1, (size_t)later_count * sizeof *items);
    *words = (Words){items, count + later_count, storage};
}

Words expand_response_files(int count, char **arguments) {
    Words words = {arguments, count, NULL};
    for (int index = 1, files = 0; index < words.count;) {
        if (words.items[index][0] != '@')
            index++;
        else if (++files > MOST_FILES)
            give_up("too many response files: does '%s' include itself?", words.items[index] + 1);
        else
            splice_file(&words, index);
    }
    return words;
}
