#include "viewer/gfx/program.h"
#include "viewer/gfx/shaders.h"
#include <string.h>

enum { MAX_PIECES = 128, MAX_FILES = 32 };

/* A shader's text, as the pieces that lie between its #include lines. */
typedef struct Source {
    const GLchar *pieces[MAX_PIECES];
    GLint lengths[MAX_PIECES];
    GLsizei piece_count;
    const ShaderFile *included[MAX_FILES];
    int32_t file_count;
} Source;

static bool add_piece(Source *source, const char *text, size_t length, GullyError *error) {
    if (source->piece_count == MAX_PIECES)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED, "a shader has too many includes");
    source->pieces[source->piece_count] = text;
    source->lengths[source->piece_count++] = (GLint)length;
    return true;
}

static bool add_text(Source *source, const char *text, GullyError *error);

static bool add_file(Source *source, const char *name, size_t length, GullyError *error) {
    const ShaderFile *file = shader_files;
    while (file->name && (strlen(file->name) != length || strncmp(file->name, name, length) != 0))
        file++;
    if (!file->name)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED, "there is no shader %.*s", (int)length, name);
    for (int32_t k = 0; k < source->file_count; k++)
        if (source->included[k] == file) return true;
    if (source->file_count == MAX_FILES)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED, "a shader includes too many files");
    source->included[source->file_count++] = file;
    return add_text(source, file->text, error);
}

static bool add_text(Source *source, const char *text, GullyError *error) {
    static const char directive[] = "#include \"";
    for (const char *found; (found = strstr(text, directive));) {
        const char *name = found + strlen(directive);
        const size_t length = strcspn(name, "\"\n");
        if (!add_piece(source, text, (size_t)(found - text), error) ||
            !add_file(source, name, length, error))
            return false;
        text = name + strcspn(name, "\n");
    }
    return add_piece(source, text, strlen(text), error);
}

static bool refuse(const char *file, char *log, GullyError *error) {
    for (char *end; (end = strchr(log, '\n'));) *end = ' ';
    return GULLY_FAIL(error, GULLY_UNSUPPORTED, "OpenGL refused the shader %s: %s", file, log);
}

static bool attach(GLuint program, GLenum kind, const char *file, const char *prelude,
                   GullyError *error) {
    const char *head = kind == GL_VERTEX_SHADER
                           ? "#version 410 core\n#define VERTEX\n#define VARYING out\n"
                           : "#version 410 core\n#define FRAGMENT\n#define VARYING in\n";
    Source source = {0};
    if (!add_text(&source, head, error) || !add_text(&source, prelude ? prelude : "", error) ||
        !add_file(&source, file, strlen(file), error))
        return false;

    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, source.piece_count, source.pieces, source.lengths);
    glCompileShader(shader);
    glAttachShader(program, shader);
    GLint compiled = 0;
    char log[sizeof error->message] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glDeleteShader(shader);
    return compiled || refuse(file, log, error);
}

static bool link_stages(GLuint program, const char *file, GullyError *error) {
    GLint linked = 0;
    char log[sizeof error->message] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || refuse(file, log, error);
}

GLuint program_create(const char *file, const char *prelude, GullyError *error) {
    const GLuint program = glCreateProgram();
    if (!attach(program, GL_VERTEX_SHADER, file, prelude, error) ||
        !attach(program, GL_FRAGMENT_SHADER, file, prelude, error) ||
        !link_stages(program, file, error)) {
        glDeleteProgram(program);
        return 0;
    }
    /* The view's block stays on binding 0, which is where a block starts. */
    program_int(program, "u_palette", UNIT_PALETTE);
    program_int(program, "u_noise", UNIT_NOISE);
    program_int(program, "u_shadow", UNIT_SHADOW);
    return program;
}

void program_int(GLuint program, const char *name, int32_t value) {
    glProgramUniform1i(program, glGetUniformLocation(program, name), value);
}

void program_float(GLuint program, const char *name, double value) {
    glProgramUniform1f(program, glGetUniformLocation(program, name), (float)value);
}

void program_vec2(GLuint program, const char *name, double x, double y) {
    glProgramUniform2f(program, glGetUniformLocation(program, name), (float)x, (float)y);
}

void program_vec3(GLuint program, const char *name, GullyVec3 value) {
    glProgramUniform3f(program, glGetUniformLocation(program, name), (float)value.x, (float)value.y,
                       (float)value.z);
}

void program_texture(GLuint program, const char *name, int32_t unit, GLenum target,
                     GLuint texture) {
    texture_bind(unit, target, texture);
    program_int(program, name, unit);
}

GLuint buffer_create(GLenum target, size_t bytes, const void *data) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    return buffer;
}

GLuint vertex_array_create(void) {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    return array;
}

void vertex_attribute(GLuint location, GLint floats, size_t stride, size_t offset, GLuint divisor) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                          buffer_offset(offset));
    glVertexAttribDivisor(location, divisor);
}

void texture_bind(int32_t unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(target, texture);
    glActiveTexture(GL_TEXTURE0 + UNIT_INTERFACE);
}

GLuint texture_create(GLenum target, GLint filter, GLint wrap) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    texture_bind(UNIT_INTERFACE, target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_R, wrap);
    return texture;
}
