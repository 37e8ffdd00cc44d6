// The register map of docs/hardware.md: which access is in turn, and what it sets off.
module wattle_registers #(
    parameter [31:0] CONFIGURATION = 0  // with the queue's capacity in bits 15:8
) (
    input              clk,
    input              reset,
    input              write,
    input      [  7:0] write_at,
    input      [  3:0] strobes,
    input      [ 31:0] write_data,
    output             write_waits,
    input              read,
    input      [  7:0] read_at,
    output reg [ 31:0] read_data,
    output             read_waits,
    input              signing,
    input              busy,  // signing included
    input              keyed,
    input              ready,
    input      [  7:0] level,
    input              ran_empty,
    input      [ 15:0] cycles,
    input              loader_ready,
    input              loader_draining,
    input              signature_valid,
    input      [ 31:0] signature_word,
    output             key_put,
    output             attempt_put,
    output             signature_take,
    // Commands, each high for the one cycle after its write.
    output reg         sign_message,
    output reg         sign_mu,
    output reg         clear,
    output reg         zeroise,
    output reg [  6:0] message_len,
    output reg [575:0] message,
    input              mu_done,
    input      [511:0] mu
);
  localparam [7:0] ID = 8'h00, CONFIG = 8'h04, STATUS = 8'h08, COMMAND = 8'h0c, KEY = 8'h10,
                   ATTEMPT = 8'h14, SIGNATURE = 8'h18, CYCLES = 8'h1c, MESSAGE = 8'h40;
  localparam [7:0] SIGN_MESSAGE = 1, SIGN_MU = 2, CLEAR = 3, ZEROISE = 4;
  localparam [3:0] NO_ERROR = 0, EMPTY = 1, FULL = 2, OUT_OF_TURN = 3, BAD_ACCESS = 4;
  localparam [7:0] MESSAGE_WORDS = 18, LONGEST_MESSAGE = 71;

  reg [3:0] error;

  wire [7:0] command = write_data[7:0];
  wire whole_word = &strobes && write_at[1:0] == 0;
  wire to_command = whole_word && write_at == COMMAND && write_data[31:16] == 0;
  wire to_sign = to_command && (command == SIGN_MESSAGE || command == SIGN_MU)
               && write_data[15:8] <= LONGEST_MESSAGE;
  wire to_clear = to_command && command == CLEAR;
  wire to_zeroise = to_command && command == ZEROISE;
  wire to_key = whole_word && write_at == KEY;
  wire to_attempt = whole_word && write_at == ATTEMPT;
  wire to_message = whole_word && write_at >= MESSAGE && write_at < MESSAGE + 4 * MESSAGE_WORDS;

  // After an error nothing is taken until CLEAR. A stream that lost a word must not go on: the
  // attempt that came of it would give the key away.
  wire in_turn = error == NO_ERROR && !busy && !ready;
  reg [3:0] refusal;

  always @* begin
    if (to_zeroise) refusal = NO_ERROR;
    else if (to_clear) refusal = signing ? OUT_OF_TURN : NO_ERROR;
    else if (!(to_sign || to_key || to_attempt || to_message)) refusal = BAD_ACCESS;
    else if (!in_turn || keyed == to_key) refusal = OUT_OF_TURN;
    else if (to_attempt && level == CONFIGURATION[15:8]) refusal = FULL;
    else refusal = NO_ERROR;
  end

  wire taken = write && refusal == NO_ERROR;
  assign key_put = taken && to_key;
  assign attempt_put = taken && to_attempt;
  // The loader is at most a few cycles behind, and no other access sees that.
  assign write_waits = write_at == ATTEMPT ? !loader_ready : loader_draining;
  assign read_waits = loader_draining || (read_at == SIGNATURE && ready && !signature_valid);
  assign signature_take = read && read_at == SIGNATURE && ready;

  reg [3:0] read_refusal;

  always @* begin
    read_refusal = NO_ERROR;
    read_data = 0;
    case (read_at)
      ID: read_data = {"WTL", 8'd1};
      CONFIG: read_data = CONFIGURATION;
      STATUS: read_data = {16'd0, level, error, 1'b0, ready, keyed, busy};
      CYCLES: read_data = {16'd0, cycles};
      SIGNATURE:
      if (ready) read_data = signature_word;
      else read_refusal = OUT_OF_TURN;
      default: read_refusal = BAD_ACCESS;
    endcase
  end

  integer n;
  always @(posedge clk) begin
    sign_message <= taken && to_sign && command == SIGN_MESSAGE;
    sign_mu <= taken && to_sign && command == SIGN_MU;
    clear <= taken && to_clear;
    zeroise <= reset || (taken && to_zeroise);
    if (taken && to_sign) message_len <= write_data[14:8];
    for (n = 0; n < MESSAGE_WORDS; n = n + 1)
      if (taken && to_message && write_at[7:2] == MESSAGE[7:2] + n[5:0])
        message[32*n+:32] <= write_data;
    if (mu_done) message[511:0] <= mu;

    if (error == NO_ERROR) begin
      if (write) error <= refusal;
      if (read) error <= read_refusal;
      if (ran_empty) error <= EMPTY;
    end
    if (clear || zeroise) error <= NO_ERROR;
  end
endmodule
