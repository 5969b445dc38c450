package dev.tidemark.cli.stack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Ports on the one address that anything here listens on. */
public final class Loopback {
  static final String HOST = "127.0.0.1";

  private Loopback() {}

  public static void requireFree(int port) {
    if (!isFree(port)) {
      throw new Stop(
          "Port "
              + port
              + " is in use, or not allowed to this user.\nStop what listens there, or choose another with --port.");
    }
  }

  static String address(int port) {
    return HOST + ":" + port;
  }

  static boolean isFree(int port) {
    try {
      return bind(port) == port;
    } catch (IOException e) {
      return false;
    }
  }

  static int anyFreePort() throws IOException {
    return bind(0);
  }

  private static int bind(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getAllByName(HOST)[0])) {
      return socket.getLocalPort();
    }
  }
}
