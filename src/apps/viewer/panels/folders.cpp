#include "apps/viewer/panels/folders.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

#include "apps/viewer/panels/state.hpp"

bool list_folder(const std::string &path, std::vector<FolderEntry> &entries)
{
    DIR *folder = opendir(path.c_str());
    if (!folder) return false;
    entries.clear();
    while (const dirent *entry = readdir(folder)) {
        const std::string name = entry->d_name;
        if (name == "." || name == "..") continue;
        /* Asking about every file would hold the window up in a large folder. */
        const bool is_plain = entry->d_type == DT_REG || entry->d_type == DT_DIR;
        entries.push_back(
            {name, is_plain ? entry->d_type == DT_DIR : is_folder(path_in(path, name))});
    }
    closedir(folder);
    std::sort(entries.begin(), entries.end(), [](const FolderEntry &a, const FolderEntry &b) {
        return a.is_folder != b.is_folder ? a.is_folder
                                          : strcasecmp(a.name.c_str(), b.name.c_str()) < 0;
    });
    return true;
}

bool is_folder(const std::string &path)
{
    struct stat info = {};
    return stat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode);
}

bool looks_like_pattern(const std::string &name)
{
    for (const char *extension : {".gz", ".lif", ".life", ".mcl", ".zip"})
        if (base_has_extension(name.c_str(), extension)) return true;
    return gridstep_file_kind_of(name.c_str()) == GRIDSTEP_FILE_PATTERN;
}

std::string real_path(const std::string &path)
{
    char own[PATH_MAX];
    return realpath(path.c_str(), own) ? own : "";
}

std::string path_in(const std::string &folder, const std::string &name)
{
    const char *home = getenv("HOME");
    if (home && (name == "~" || name.starts_with("~/"))) return home + name.substr(1);
    if (name.starts_with('/')) return name;
    return folder + (folder.ends_with('/') ? "" : "/") + name;
}
