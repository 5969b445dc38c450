package dev.tidemark.connector.binlog;

import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.mysql.Server;
import dev.tidemark.schemas.wire.ByteWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns stored text into UTF-8 exactly as the server does. Java's tables differ from the server's
 * in many places, so the server is asked once for each character that comes by. For one thread.
 */
final class Charsets implements AutoCloseable {
  interface Decoder {
    void write(byte[] text, int from, int to, ByteWriter out) throws SQLException;
  }

  /** The length of the character that starts with these bytes. */
  private interface Width {
    int of(int first, int second);
  }

  private final Server server;
  private final Map<String, Decoder> decoders = new HashMap<>();
  private volatile @Nullable Connection connection;

  Charsets(Server server) {
    this.server = server;
  }

  Decoder of(String charset) {
    return decoders.computeIfAbsent(
        charset,
        name ->
            switch (name) {
              case "utf8", "utf8mb3", "utf8mb4" -> (text, from, to, out) -> out.put(text, from, to);
              case "utf16" -> known(StandardCharsets.UTF_16BE);
              case "utf16le" -> known(StandardCharsets.UTF_16LE);
              case "ucs2" -> asked(name, (first, second) -> 2);
              case "utf32" -> asked(name, (first, second) -> 4);
              case "gbk", "gb2312", "big5", "euckr" ->
                  asked(name, (first, second) -> first > 0x80 ? 2 : 1);
              case "gb18030" ->
                  asked(name, (first, second) -> first <= 0x80 ? 1 : second <= '9' ? 4 : 2);
              case "sjis", "cp932" ->
                  asked(
                      name,
                      (first, second) -> (first > 0x80 && first < 0xa0) || first >= 0xe0 ? 2 : 1);
              case "ujis", "eucjpms" ->
                  asked(name, (first, second) -> first == 0x8f ? 3 : first >= 0x8e ? 2 : 1);
              default -> asked(name, (first, second) -> 1);
            });
  }

  private static Decoder known(Charset charset) {
    return (text, from, to, out) -> out.text(new String(text, from, to - from, charset));
  }

  private Decoder asked(String charset, Width width) {
    byte[][] singles = new byte[256][];
    Map<Integer, byte[]> others = new HashMap<>();
    return (text, from, to, out) -> {
      for (int at = from; at < to; ) {
        int end =
            Math.min(to, at + width.of(text[at] & 0xff, at + 1 < to ? text[at + 1] & 0xff : 0));
        int code = 0;
        for (int i = at; i < end; i++) {
          code = code << 8 | (text[i] & 0xff);
        }
        byte[] character = end == at + 1 ? singles[code] : others.get(code);
        if (character == null) {
          character = ask(charset, HexFormat.of().formatHex(text, at, end));
          if (end == at + 1) {
            singles[code] = character;
          } else {
            others.put(code, character);
          }
        }
        out.put(character);
        at = end;
      }
    };
  }

  private byte[] ask(String charset, String hex) throws SQLException {
    Connection open = connection;
    if (open == null || !open.isValid(10)) {
      Sql.drop(open);
      open = server.connect();
      connection = open;
    }
    return Sql.one(
        open,
        "SELECT IFNULL(CONVERT(CONVERT(X'" + hex + "' USING " + charset + ") USING utf8mb4), '?')",
        row -> row.getBytes(1));
  }

  @Override
  public void close() {
    Sql.drop(connection);
  }
}
