/* Paths and the contents of folders. */
#ifndef VIEWER_FOLDERS_HPP
#define VIEWER_FOLDERS_HPP

#include <string>
#include <vector>

struct FolderEntry {
    std::string name;
    bool is_folder;
};

/* Folders come first, and each kind is sorted by name. False, with errno, if it cannot be read. */
bool list_folder(const std::string &path, std::vector<FolderEntry> &entries);

bool is_folder(const std::string &path);

/* By the name alone. It also knows the formats that gridstep reads but does not write. */
bool looks_like_pattern(const std::string &name);

/* The absolute path with no links or dots, or nothing if it does not exist. */
std::string real_path(const std::string &path);

/* The path of `name`, which may be absolute or start with "~/", as seen from a folder. */
std::string path_in(const std::string &folder, const std::string &name);

#endif
